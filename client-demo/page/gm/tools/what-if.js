/** Who would notice whom if a planned move were made. It asks the server, which changes nothing and rolls nothing new. */

import { describe, isDetection, nameOf } from "../../../client/wording.js";
import { INK } from "../../map/pen.js";
import { drawFinds } from "../../map/spotlight.js";
import { listed } from "../../outcomes.js";
import { titleOf } from "../../things.js";
import { hint } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { icon, LEVEL_ICONS } from "../../ui/icons.js";
import { Answer } from "../../ui/refresh.js";

/** @import {Preview, SceneEvent, Shift} from "../../../client/protocol.js" */
/** @import {Pen} from "../../map/pen.js" */
/** @import {Json, Scene} from "../../types.js" */
/** @import {Desk} from "../desk.js" */

const LINES = 5;
const WOULD = { seen: "would see", located: "would locate", aware: "would lose track of", unaware: "would forget" };

/** @param {Shift} shift */
const verbOf = ({ level, was }) => (level === "aware" && was === "unaware" ? "would sense" : WOULD[level]);

/** @param {Scene} scene @param {Shift[]} alike */
function shiftLine(scene, alike) {
  const [first] = alike;
  const who = listed(alike.map(({ observer }) => titleOf(scene, observer)));
  return h("li", null, icon(LEVEL_ICONS[first.level]), `${who} ${verbOf(first)} ${nameOf(scene, first.subject)}.`);
}

export class WhatIf {
  /** @type {Answer<Preview>} */
  #answer = new Answer();

  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
  }

  /** @param {Json | undefined} command */
  ask(command) {
    if (command) this.#answer.to([this.desk.version, command], () => this.desk.send("what-if", { command }));
    else this.#answer.clear();
  }

  get #events() {
    return /** @type {SceneEvent[]} */ (this.#answer.value?.events ?? []);
  }

  /** @param {Pen} pen */
  draw(pen) {
    drawFinds(pen, this.#events, [5, 5]);
    const { halted, at } = this.#answer.value?.result ?? {};
    if (halted) pen.text("Halts here", /** @type {any} */ (at), { colour: INK.gold, plate: true, down: 16 });
  }

  /** Changes of level that no find already tells of, gathered by subject and outcome. */
  #shifts() {
    const found = new Set(this.#events.filter(isDetection).map(({ subject }) => subject));
    /** @type {Map<string, Shift[]>} */
    const gathered = new Map();
    for (const shift of this.#answer.value?.shifts ?? []) {
      if (found.has(shift.subject)) continue;
      const key = `${verbOf(shift)} ${shift.subject}`;
      gathered.set(key, [...(gathered.get(key) ?? []), shift]);
    }
    return [...gathered.values()];
  }

  card() {
    const { value, error } = this.#answer;
    if (!value && !error) return null;
    const { scene } = this.desk;
    const found = describe(this.#events, scene).map(({ text }) => h("li.find", null, icon("clue"), text));
    const shifts = this.#shifts();
    const lines = [...found, ...shifts.slice(0, LINES).map((alike) => shiftLine(scene, alike))];
    const more = found.length + shifts.length - LINES;
    return h(
      "section.what-if.plate",
      { "aria-label": "What if", "aria-live": "polite" },
      h("h4", null, "What if"),
      lines.length ? h("ul", null, lines.slice(0, LINES)) : hint(error || "Nobody would notice anything new."),
      more > 0 && hint(`and ${more} more`),
    );
  }
}
