// Budgets count states, so that a result is the same on any machine. They decide what is tried first, never what holds.

/** A full search of so few states is over before a symmetry could be found. */
export const SMALL = 100;

/** What a strategy may spend before it is asked whether it pays. A full search of twice as many is its yardstick. */
export const TRIAL = 10_000;

/** What some properties may spend while others wait. A harder one is put off until those are decided. */
export const PATIENCE = 50_000;

/** What is spent on finding a shortest run to a failure that is already known. */
export const SHORTEST_RUN = 300_000;

/** What the others may spend while a strategy that does not pay waits. Past that, its saving of memory is worth its time. */
export const WHILE_ONE_WAITS = 30_000_000;
