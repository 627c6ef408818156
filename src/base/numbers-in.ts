const NUMBER = /(?<![\w$.])(?:0[xob][\da-f_]+|\d[\d_]*(?:\.\d*)?(?:e\+?\d+)?)/gi;
const POWER = /(?<![\w$.])(\d+)\s*(\*\*|<<)\s*(\d+)\b/g;
/** The most digits that a uid on the command line may have. */
const TOO_LARGE = 1e15;

/** The distinct whole numbers written in JavaScript or TypeScript source, ascending. `2 ** 16` counts as 65536 too. */
export function numbersIn(source: string): number[] {
  const literals = (source.match(NUMBER) ?? []).map((text) => Number(text.replaceAll("_", "")));
  const powers = [...source.matchAll(POWER)].map(([, left, operator, right]) =>
    operator === "**" ? Number(left) ** Number(right) : Number(left) * 2 ** Number(right),
  );
  return [...new Set([...literals, ...powers])]
    .filter((number) => Number.isInteger(number) && number < TOO_LARGE)
    .sort((a, b) => a - b);
}
