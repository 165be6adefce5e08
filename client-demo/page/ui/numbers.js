/** Reads every number and roll that is typed. Each function throws an error that can be shown to the typist. */

const TERM = /[+-]?(?:\d+\.?\d*|\.\d+)/g;
const SUM = /^[+-]? *(?:\d+\.?\d*|\.\d+)(?: *[+-] *(?:\d+\.?\d*|\.\d+))*$/;
const MOST_SIDES = 1000;

/** A number, or a sum such as `12 + 2`. @param {string} typed */
export function readNumber(typed) {
  const text = typed.trim().replace(/[−–]/g, "-");
  if (!SUM.test(text)) throw new Error(`“${typed.trim()}” is not a number.`);
  const terms = text.replaceAll(" ", "").match(TERM) ?? [];
  // Rounded, so that 0.1 + 0.2 is 0.3.
  const sum = Number(terms.reduce((sum, term) => sum + Number(term), 0).toPrecision(15));
  if (!Number.isFinite(sum)) throw new Error("That is too large.");
  return sum;
}

/** A length, with or without its unit. Feet and inches, as in 5'6, are refused. @param {string} typed */
export const readFeet = (typed) => readNumber(typed.replace(/(\d)\s*(?:ft\.?|feet|foot|['’′])(?![\d.]|-\d)/gi, "$1"));

/** @param {string} typed */
const parts = (typed) => typed.split(/[\s,]+/).filter(Boolean);

/** @param {string} typed */
export const readNumbers = (typed) => parts(typed).map(readNumber);

/** What a roll came to. Percentile dice show 100 as 00. @param {string} typed */
export function readTotal(typed) {
  const total = readNumber(typed.replace(/^\s*00(?![\d.])/, "100"));
  if (!Number.isInteger(total)) throw new Error(`“${typed.trim()}” is not a whole number.`);
  return total;
}

/** The faces of dice. A sum is refused, as the rules would add the modifier again. @param {string} typed */
export function readFaces(typed) {
  if (/\d\s*[-+−–]/.test(typed))
    throw new Error("Type only what the dice show, with spaces between them. Modifiers are added for you.");
  return parts(typed).map((part) => {
    const face = readTotal(part);
    if (face < 1 || face > MOST_SIDES) throw new Error(`“${part}” is not the face of a die.`);
    return face;
  });
}
