/** Cuts text short between letters as a reader sees them, so that no accent, flag or emoji is split. */

const segmenter = new Intl.Segmenter();

/** At most this many letters, the last being "…" if any are left out. @param {number} length @param {string} text */
export function cutTo(length, text) {
  if (text.length <= length) return text;
  const letters = [...segmenter.segment(text)].map(({ segment }) => segment);
  if (letters.length <= length) return text;
  const start = letters.slice(0, length - 1).join("");
  return `${start.trimEnd()}…`;
}
