/** Who has a creature in spite of the Hide that it has just made. */

import { nameOf } from "../../../client/wording.js";
import { listedUpTo, titleOf } from "../../things.js";

/** @import {Scene} from "../../types.js" */

const MOST_NAMES = 4;
/** By level, what one observer does and what several do. */
const VERBS = {
  seen: ["still sees", "still see"],
  located: ["still knows where to find", "still know where to find"],
  held: ["would find", "would find"],
};

/** The observer's level, or "held" while its find waits for the GM. @param {Scene} scene @param {string} id @param {string} hider */
function levelOf({ awareness, held = [] }, id, hider) {
  return held.some(({ observer, subject }) => observer === id && subject === hider) ? "held" : awareness[id]?.[hider];
}

/** Sentences such as "Ansa and Corra still see it." Bystanders do not count. @param {Scene} scene @param {string[]} hiders */
export function stillNoticed(scene, hiders) {
  return Object.entries(VERBS).flatMap(([level, [one, many]]) => {
    /** The hiders that the same observers have, by those observers and their verb. @type {Map<string, string[]>} */
    const alike = new Map();
    for (const hider of hiders) {
      const observers = scene.tokens.filter(({ id, bystander }) => !bystander && levelOf(scene, id, hider) === level);
      if (!observers.length) continue;
      const names = observers.map(({ id }) => titleOf(scene, id));
      const opening = `${listedUpTo(MOST_NAMES, names)} ${names.length > 1 ? many : one}`;
      alike.set(opening, [...(alike.get(opening) ?? []), nameOf(scene, hider)]);
    }
    return [...alike].map(
      ([opening, whom]) => `${opening} ${hiders.length > 1 ? listedUpTo(MOST_NAMES, whom) : "it"}.`,
    );
  });
}
