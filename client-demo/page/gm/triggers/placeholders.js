/** Braces that nearly spell a placeholder, which a player would read as they were typed. */

const NAMES = ["observer", "subject", "group"];
/** A word with a brace on either side of it, or on both. */
const BRACED = /\{+\s*\w+(?:\s*\}+)?|\b\w+\s*\}+/g;
/** A name may have one slip for this many of its letters. */
const LETTERS_A_SLIP = 4;

/** Whether so many letters added, dropped, changed or swapped make one word the other. @param {string} a @param {string} b @param {number} slips @returns {boolean} */
function isNear(a, b, slips) {
  if (a === b) return true;
  if (a[0] === b[0]) return isNear(a.slice(1), b.slice(1), slips);
  const skips = [[1, 0], [0, 1], [1, 1], ...(a[0] === b[1] && a[1] === b[0] ? [[2, 2]] : [])];
  return slips > 0 && skips.some(([i, j]) => isNear(a.slice(i), b.slice(j), slips - 1));
}

/** What to say of the first in some words, if there is one. @param {string} [text] */
export function misspelling(text = "") {
  for (const [typed] of text.matchAll(BRACED)) {
    const word = typed.replace(/\W/g, "").toLowerCase();
    const meant = NAMES.find((name) => isNear(word, name, Math.floor(name.length / LETTERS_A_SLIP)));
    if (meant && typed !== `{${meant}}`)
      return `“${typed}” would be read just as it is typed. Write {${meant}}, or leave out the braces.`;
  }
  return "";
}
