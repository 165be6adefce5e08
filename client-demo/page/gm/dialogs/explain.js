/** Why one creature has another at the level that it does, and the GM's power to overrule it. */

import { nameOf } from "../../../client/wording.js";
import { titleOf, tokenOf } from "../../things.js";
import { button, fold, hint, notice } from "../../ui/controls.js";
import { openDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { fields, plainWords, toggle } from "../../ui/fields.js";
import { icon, LEVEL_ICONS } from "../../ui/icons.js";
import { Answer, refresh } from "../../ui/refresh.js";
import { figures } from "../inspector/creature.js";

/** @import {Explanation} from "../../../client/protocol.js" */
/** @import {Json, Scene} from "../../types.js" */
/** @import {Desk} from "../desk.js" */

/** @param {Scene} scene @param {string} observer @param {string} subject */
export const overrideOf = (scene, observer, subject) =>
  scene.overrides?.find((each) => each.observer === observer && each.subject === subject);

/** @param {unknown} value @returns {string} */
function spoken(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return String(Math.round(value * 10) / 10);
  if (Array.isArray(value)) return value.map(spoken).join(", ");
  if (typeof value !== "object" || !value) return String(value ?? "none");
  return Object.entries(value)
    .map(([key, inner]) => `${key} ${spoken(inner)}`)
    .join(", ");
}

/** @param {Desk} desk @param {string} observer @param {string} subject */
export function explain(desk, observer, subject) {
  /** @type {Answer<Explanation>} */
  const answer = new Answer();
  const how = { together: false, lasting: false };
  openDialog(`${titleOf(desk.scene, observer)} and ${nameOf(desk.scene, subject)}`, () => {
    const why = answer.to(desk.version, () => desk.send("explain", { observer, subject }));
    if (!why || !desk.live) return hint(answer.error || "…");
    const group = tokenOf(desk.scene, observer)?.group;
    const override = overrideOf(desk.scene, observer, subject);
    /** @param {"reveal" | "conceal" | "clear-override" | "forget"} type @param {Json} [more] */
    const rule = (type, more) => () =>
      desk.send(type, { subject, ...(how.together ? { group } : { observer }), ...more });
    /** @param {string} what @param {number | null | undefined} odds */
    const chance = (what, odds) => (odds == null ? [] : { name: what, value: `${Math.round(odds * 100)}%` });
    const options = [
      toggle("lasting", "Keep a reveal up after it moves"),
      ...(group ? [toggle("together", `For everyone in “${group}”`)] : []),
    ];
    return [
      h(
        ".verdict.row",
        null,
        icon(LEVEL_ICONS[why.level]),
        h(".grow", null, h("h3", null, plainWords(why.word)), h("p", null, why.summary)),
      ),
      figures(
        [chance("Chance to notice it", why.odds), chance("Chance that a search finds it", why.search_odds)].flat(),
      ),
      override &&
        notice(
          "pin",
          `You have ${override.kind === "reveal" ? "revealed" : "concealed"} it. `,
          button(null, "Let the rules decide", rule("clear-override")),
        ),
      h("h4", null, "Overrule"),
      h(
        ".row.wrap",
        null,
        button("eye", "Reveal", rule("reveal", { lasting: how.lasting })),
        tokenOf(desk.scene, subject) && [
          button("ear", "Reveal the spot", rule("reveal", { level: "located", lasting: how.lasting })),
          button("undo", "Forget", rule("forget")),
        ],
        button("hide", "Conceal", rule("conceal", { level: "unaware" })),
      ),
      fields(options, how, (patch) => {
        Object.assign(how, patch);
        refresh();
      }),
      fold(
        "The facts",
        figures(Object.entries(why.facts).map(([name, value]) => ({ name: plainWords(name), value: spoken(value) }))),
      ),
    ];
  });
}
