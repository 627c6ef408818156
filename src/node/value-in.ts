/** A variable whose declaration has not run yet throws when it is read. */
export function valueIn(object: object, name: PropertyKey): unknown {
  try {
    return Reflect.get(object, name);
  } catch {
    return undefined;
  }
}
