/** A file of its own in the command's build too, since code that comes from V8's cache cannot import. */
export const importUrl = (url: string): Promise<{ default?: unknown }> => import(url);
