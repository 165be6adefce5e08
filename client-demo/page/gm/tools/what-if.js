/** Who would notice whom if a planned move were made. It asks the server, which changes nothing and rolls nothing new. */

import { describe, isDetection, nameOf } from "../../../client/wording.js";
import { INK } from "../../map/pen.js";
import { drawFinds } from "../../map/spotlight.js";
import { titleOf } from "../../things.js";
import { hint } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { icon, LEVEL_ICONS } from "../../ui/icons.js";
import { Answer } from "../../ui/refresh.js";

/** @import {Preview, SceneEvent} from "../../../client/protocol.js" */
/** @import {Pen} from "../../map/pen.js" */
/** @import {Json} from "../../types.js" */
/** @import {Desk} from "../desk.js" */

const LINES = 5;
const WOULD = { seen: "would see", located: "would locate", aware: "would lose track of", unaware: "would forget" };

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

  card() {
    const { value, error } = this.#answer;
    if (!value && !error) return null;
    const { scene } = this.desk;
    const finds = this.#events.filter(isDetection);
    const shifts = (value?.shifts ?? []).filter(
      ({ observer, subject }) => !finds.some((find) => find.observer === observer && find.subject === subject),
    );
    const lines = describe(this.#events, scene).map(({ text }) => h("li.find", null, icon("clue"), text));
    for (const { observer, subject, level, was } of shifts.slice(0, LINES)) {
      const verb = level === "aware" && was === "unaware" ? "would sense" : WOULD[level];
      lines.push(
        h("li", null, icon(LEVEL_ICONS[level]), `${titleOf(scene, observer)} ${verb} ${nameOf(scene, subject)}.`),
      );
    }
    const more = lines.length + Math.max(0, shifts.length - LINES) - LINES;
    return h(
      "section.what-if.plate",
      { "aria-label": "What if", "aria-live": "polite" },
      h("h4", null, "What if"),
      lines.length ? h("ul", null, lines.slice(0, LINES)) : hint(error || "Nobody would notice anything new."),
      more > 0 && hint(`and ${more} more`),
    );
  }
}
