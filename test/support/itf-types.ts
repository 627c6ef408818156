// What Apalache's reader of ITF accepts for a type: Int, Str, Bool, Seq, Set, functions, tuples and [a: T] records.

const only = (json, key) => (json && Object.keys(json).join() === key ? json[key] : undefined);
const every = (list, fits) => Array.isArray(list) && list.every(fits);

export function hasType(json, type) {
  const tokens = type.match(/\w+|->|<<|>>|\S/g);
  const take = (wanted) => {
    if (tokens.shift() !== wanted) throw new Error(`${type} lacks a ${wanted}`);
  };
  const until = (end, item) => {
    const items = [item()];
    while (tokens[0] === ",") items.push(tokens.shift() && item());
    take(end);
    return items;
  };
  const READERS = {
    Int: () => (value) => /^-?\d+$/.test(only(value, "#bigint")),
    Str: () => (value) => typeof value === "string",
    Bool: () => (value) => typeof value === "boolean",
    Seq() {
      const item = parse();
      return (value) => every(value, item);
    },
    Set() {
      const item = parse();
      return (value) => every(only(value, "#set"), item);
    },
    "("() {
      const key = parse();
      const item = tokens[0] === "->" && tokens.shift() && parse();
      take(")");
      return item ? (value) => every(only(value, "#map"), ([a, b]) => key(a) && item(b)) : key;
    },
    "<<"() {
      const places = until(">>", parse);
      return (value) =>
        only(value, "#tup")?.length === places.length && places.every((fits, i) => fits(value["#tup"][i]));
    },
    "["() {
      const fields = until("]", () => [tokens.shift(), take(":") ?? parse()]);
      return (value) =>
        Object.keys(value).length === fields.length &&
        fields.every(([name, fits]) => Object.hasOwn(value, name) && fits(value[name]));
    },
  };
  const parse = () => READERS[tokens.shift()]();
  return parse()(json) && tokens.length === 0;
}
