// The bug: nobody looks at `choosing`. A process that has read the numbers, but not yet written its own, is overtaken,
// and then wins the tie.
import { bakery } from "./machine.ts";
import { bakerySpec } from "./spec.ts";

export default bakerySpec("bakery-no-choosing", bakery({ waitsForChoosing: false }));
