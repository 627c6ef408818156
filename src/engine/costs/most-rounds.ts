import { eachComponent } from "./components.ts";
import { ROOT, someEdge } from "./decision-process.ts";
import type { Runs } from "./unfold.ts";

/** The latest active round of any run, which is infinite if one follows a cycle; and whether there is a cycle at all. */
export function mostRounds({ process, rounds }: Runs): { rounds: number; loops: boolean } {
  const { first, end, targets } = process;
  const ahead = new Float64Array(first.length);
  let loops = false;
  eachComponent(
    process,
    () => true,
    (members) => {
      let most = 0;
      for (const vertex of members) {
        for (let edge = first[vertex]; edge < end[vertex]; edge++) {
          const later = ahead[targets[edge]];
          const counts = rounds[edge] === "active" || (rounds[edge] === "silent" && later > 0);
          most = Math.max(most, later + Number(counts));
        }
      }
      const isCycle =
        members.length > 1 || someEdge(process, members[0], (edge) => targets[edge] === members[0]);
      loops ||= isCycle;
      for (const vertex of members) ahead[vertex] = isCycle && most > 0 ? Infinity : most;
    },
  );
  return { rounds: ahead[ROOT], loops };
}
