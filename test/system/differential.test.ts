// The differential tests again, with enough cases to meet every feature that they list.

process.env.DIFFERENTIAL_SCALE ??= "6";

await import("../engine/search/differential.test.ts");
await import("../engine/search/environments-differential.test.ts");
await import("../engine/search/protocols-differential.test.ts");
await import("../engine/search/shortcut-differential.test.ts");
await import("../engine/search/traps-differential.test.ts");
await import("../check/fuzz/differential.test.ts");
await import("../check/independence.test.ts");
