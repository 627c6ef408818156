// In states, so that the result is the same on any machine. They decide what is tried first, never what holds.

/** To spend on a shortest run to a known failure. */
export const FIRST_TRY = 300_000;

/** To spend on some properties while others wait. A harder one is put off until those are decided. */
export const PATIENCE = 50_000;

/** To spend on a search by persistent sets before asking whether it pays. The full search then gets twice as many. */
export const TRIAL = 10_000;

/** To spend on the full search where persistent sets do not pay. Past that, their saving of memory is worth its time. */
export const UNREDUCED_TRY = 30_000_000;
