/**
 * Budgets count states, so that a result is the same on any machine. They decide what is tried first, never what
 * holds. Tests lower them, to send small networks down the paths that are meant for large ones.
 */
export const budgets = {
  /** A full search of so few states is over before a symmetry could be found. */
  small: 100,
  /** A full search of so few is over before looking for dead messages would have paid. */
  medium: 20_000,
  /** What a strategy may spend before it is asked whether it pays. A full search of twice as many is its yardstick. */
  trial: 10_000,
  /** What some properties may spend while others wait. A harder one is put off until those are decided. */
  patience: 50_000,
  /** What is spent on finding a shortest run to a failure that is already known. */
  shortestRun: 300_000,
  /** What the others may spend while a strategy that does not pay waits. Past that, its saving of memory is worth its time. */
  whileOneWaits: 30_000_000,
};
