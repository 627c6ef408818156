// A test that can be as large as one likes has two sizes. The quick one runs in CI, and `--mode full` asks for the other.

export const IS_FULL = process.env.TEST_SIZE === "full";

export const sized = (quick, full) => (IS_FULL ? full : quick);

/** Rows of a table that only the full size has. They add cases of a kind that the other rows already have. */
export const inFull = (...rows) => sized([], rows);

/** Every row with every setting, or at the quick size each row with one of the settings, in turn. */
export const across = (rows, settings) =>
  rows.flatMap((row, place) =>
    sized([settings[place % settings.length]], settings).map((setting) => [row, setting]),
  );

/** The rows with these names, or at the full size all of them. */
export function representatives(rows, nameOf, names) {
  const missing = names.filter((name) => !rows.some((row) => nameOf(row) === name));
  if (missing.length > 0) throw new Error(`no row is called ${missing.join(" or ")}`);
  return rows.filter((row) => IS_FULL || names.includes(nameOf(row)));
}
