let ticks = 0;

/** Hidden state in another file than the handler that uses it. */
export const tick = () => ticks++;
