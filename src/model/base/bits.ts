// Sets of small numbers, as the bits of an integer.

export function countBits(bits: number): number {
  const pairs = bits - ((bits >> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >> 4)) & 0x0f0f0f0f, 0x01010101) >> 24;
}

export function lowestBit(bits: number): number {
  return 31 - Math.clz32(bits & -bits);
}

export function bitsIn(bits: number): number[] {
  const members: number[] = [];
  for (let left = bits; left !== 0; left &= left - 1) members.push(lowestBit(left));
  return members;
}
