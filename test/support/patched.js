/** The text, with each pair's first text replaced by its second. One that is not there exactly once is an error. */
export function patched(text, ...pairs) {
  return pairs.reduce((code, [from, to]) => {
    const count = code.split(from).length - 1;
    if (count !== 1)
      throw new Error(`a patch does not apply: ${JSON.stringify(from)} is there ${count} times`);
    return code.replace(from, to);
  }, text);
}
