// How nodes and messages read in a picture. "#5" is a ballot.
import type { DrawMessage } from "ringleader";
import { match } from "ts-pattern";
import type { Acceptor, Message, Proposal, Proposer } from "./automaton.ts";

const proposalLabel = ({ ballot, value }: Proposal) => `#${ballot}, value ${value}`;

export function acceptorLabel({ promised, accepted }: Acceptor): string {
  if (promised === 0) return "";
  return `promised #${promised}${accepted ? `\naccepted ${proposalLabel(accepted)}` : ""}`;
}

export function proposerLabel({ promises, acceptances, decision }: Proposer): string {
  if (decision !== null) return `decided ${decision}`;
  return acceptances > 0 ? `acceptances: ${acceptances}` : `promises: ${promises}`;
}

export const drawMessage: DrawMessage<Message> = (message) =>
  match(message)
    .with({ kind: "prepare" }, ({ ballot }) => `prepare(#${ballot})`)
    .with({ kind: "promise" }, ({ accepted }) =>
      accepted ? `promise(had ${proposalLabel(accepted)})` : "promise",
    )
    .with({ kind: "accept" }, ({ proposal }) => `accept(${proposalLabel(proposal)})`)
    .with({ kind: "accepted" }, () => "accepted")
    .exhaustive();
