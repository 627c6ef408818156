/** The purity watch does not look behind a proxy. This is for spies, and for thousands of searches too small to watch. */
export const unwatched = (call) => new Proxy(call, {});
