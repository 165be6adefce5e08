/** How far what was typed is from what may have been meant. */

/**
 * The fewest slips that make one text the other. A slip adds, drops or changes a letter, or swaps two neighbours.
 * @param {string} from @param {string} to
 */
export function slipsBetween(from, to) {
  // `rows[i][j]` is the answer for the first `i` letters of one and the first `j` of the other.
  const rows = [Array.from({ length: to.length + 1 }, (_, j) => j)];
  for (let i = 0; i < from.length; i++) {
    const [above, row] = [rows[i], [i + 1]];
    for (let j = 0; j < to.length; j++) {
      const slips = Math.min(row[j] + 1, above[j + 1] + 1, above[j] + Number(from[i] !== to[j]));
      const isSwap = from[i] === to[j - 1] && from[i - 1] === to[j];
      row.push(isSwap ? Math.min(slips, rows[i - 1][j - 1] + 1) : slips);
    }
    rows.push(row);
  }
  return rows[from.length][to.length];
}
