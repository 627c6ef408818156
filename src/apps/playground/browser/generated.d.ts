// Modules that scripts/build-playground.js makes.

declare module "playground:typings" {
  /** The declarations of the language and of the packages that users may import, by path. */
  export const TYPINGS: Record<string, string>;
}

declare module "playground:guest" {
  /** The sandbox's own side of QuickJS, as a script. */
  export const GUEST_RUNTIMES: string[];
  /** QuickJS itself, in base 64. */
  export const QUICKJS: string;
}
