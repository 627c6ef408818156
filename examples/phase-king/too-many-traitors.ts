// One traitor in four is too many: the three honest nodes are never sure by themselves, so a false king sways them.
import { kingSpec } from "./spec.ts";

export default kingSpec("phase-king-too-many-traitors", 4);
