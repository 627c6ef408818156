import "../usercode/hooks.ts";

/** A user's file gets our copies of these, wherever it is, so that its drafts are the ones that we make. */
const PACKAGES: Record<string, () => Promise<object>> = {
  ringleader: () => import("../model/api.ts"),
  immer: () => import("immer"),
  "ts-pattern": () => import("ts-pattern"),
};

export const PROVIDED = new RegExp(`^(${Object.keys(PACKAGES).join("|")})$`);

const REGISTRY = "ringleader.provided";
const loaded: Record<string, object> = {};
Reflect.set(globalThis, Symbol.for(REGISTRY), loaded);

/** Loads a package, and returns the source of a module that stands for it. */
export async function provide(name: string): Promise<string> {
  loaded[name] ??= await PACKAGES[name]();
  const exported = Object.keys(loaded[name]).join(", ");
  return `export const { ${exported} } = globalThis[Symbol.for("${REGISTRY}")]["${name}"];`;
}

/** Code that is run during `work` gets these exports in place of the package's own. */
export async function withProvided<T>(name: string, exports: object, work: () => Promise<T>): Promise<T> {
  await provide(name);
  const own = loaded[name];
  loaded[name] = exports;
  try {
    return await work();
  } finally {
    loaded[name] = own;
  }
}
