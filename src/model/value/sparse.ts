// An array that is indexed by uid has holes, and may be billions long. Nothing here goes through the holes.

/** Up to this length, going through every index costs little. */
export const SHORT = 1024;

export function isSparse(array: readonly unknown[]): boolean {
  return Object.keys(array).length < array.length;
}

export function entriesOf(array: readonly unknown[]): [index: number, item: unknown][] {
  return Object.entries(array).map(([index, item]) => [Number(index), item]);
}

export function sparseArray(length: number, entries: readonly (readonly [number, unknown])[]): unknown[] {
  const array: unknown[] = [];
  // Setting the length would make V8 allocate every slot, where a distant index makes it use a dictionary.
  if (length > 0) array[length - 1] = undefined;
  delete array[length - 1];
  for (const [index, item] of entries) array[index] = item;
  return array;
}

/** Whether a value's text has an array that is too long to go through. */
export function hasLongSparseArray(text: string): boolean {
  return text.includes("#") && /"#sparse":\[\d{4}/.test(text);
}
