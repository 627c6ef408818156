// Uses enums, a type imported as a value, immer and ts-pattern.
import { produce } from "immer";
// biome-ignore lint/style/useImportType: students leave the keyword out
import { Status, synchronous } from "ringleader";
import { match, P } from "ts-pattern";

enum Mood {
  Hopeful,
  Elected,
}

const SHOWN: Status[] = ["unknown", "leader"];

export default synchronous({
  start: ({ uid }) => ({ send: { uid: BigInt(uid) }, mood: Mood.Hopeful }),
  msgs: ({ send }) => send,
  trans: (state, [seen], { uid }) =>
    produce(structuredClone(state), (next) => {
      next.send = match(seen)
        .with({ uid: P.bigint.gt(BigInt(uid)) }, () => seen)
        .otherwise(() => null);
      if (seen?.uid === BigInt(uid)) next.mood = Mood.Elected;
    }),
  output: ({ mood }) => ({ status: SHOWN[mood] }),
});
