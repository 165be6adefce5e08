/** Braces that nearly spell a placeholder, which a player would read as they were typed. */

import { slipsBetween } from "../../ui/spelling.js";

const NAMES = ["observer", "subject", "group"];
/** A word with a brace on either side of it, or on both. */
const BRACED = /\{+\s*\w+(?:\s*\}+)?|\b\w+\s*\}+/g;
/** A name may have one slip for this many of its letters. */
const LETTERS_A_SLIP = 4;

/** What to say of the first in some words, if there is one. @param {string} [text] */
export function misspelling(text = "") {
  for (const [typed] of text.matchAll(BRACED)) {
    const word = typed.replace(/\W/g, "").toLowerCase();
    const meant = NAMES.find((name) => slipsBetween(word, name) <= name.length / LETTERS_A_SLIP);
    if (meant && typed !== `{${meant}}`)
      return `“${typed}” would be read just as it is typed. Write {${meant}}, or leave out the braces.`;
  }
  return "";
}
