// With n - 2 values the first node may never come to one that no other has, and several tokens circle for ever.
import { ringSpec } from "./spec.ts";

export default ringSpec("token-ring-too-few-states", 5, 3);
