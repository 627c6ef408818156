/** Mixes integers into 32 well-spread bits. */
export function scramble(...parts: number[]): number {
  let hash = 0x811c9dc5;
  for (const part of parts) hash = avalanche(avalanche(hash ^ part) + Math.floor(part / 2 ** 32));
  return hash >>> 0;
}

/** Scrambles each character into the hash in turn, as `scramble(hash, code)` would, but several times as fast. */
export function scrambleText(start: number, text: string): number {
  let hash = start;
  for (let i = 0; i < text.length; i++)
    hash = avalanche(avalanche(avalanche(avalanche(0x811c9dc5 ^ hash)) ^ text.charCodeAt(i)));
  return hash >>> 0;
}

function avalanche(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return bits ^ (bits >>> 15);
}

/** A seeded generator, the same on every machine. */
export class Random {
  private state: number;

  constructor(...seed: number[]) {
    this.state = scramble(...seed) | 0;
  }

  /** An integer from 0 to `bound - 1`. */
  below(bound: number): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    return Math.floor(((avalanche(this.state) >>> 0) / 2 ** 32) * bound);
  }

  shuffled<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let i = result.length - 1; i > 0; i--) {
      const j = this.below(i + 1);
      [result[i], result[j]] = [result[j], result[i]];
    }
    return result;
  }
}
