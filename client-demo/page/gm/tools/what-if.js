/** Who would notice whom if a planned move were made. It asks the server, which changes nothing and rolls nothing new. */

import { describe, isDetection, nameOf } from "../../../client/wording.js";
import { movedByTriggers, trapAhead } from "../../halts.js";
import { drawFinds } from "../../map/highlight.js";
import { drawNote } from "../../map/labels.js";
import { COLOURS } from "../../map/pen.js";
import { LatestAnswer } from "../../store.js";
import { listed, titleOf } from "../../things.js";
import { hint } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { icon, LEVEL_ICONS } from "../../ui/icons.js";

/** @import {Preview, SceneEvent, Shift} from "../../../client/protocol.js" */
/** @import {Pen} from "../../map/pen.js" */
/** @import {Json, Point, Scene} from "../../types.js" */
/** @import {GmState} from "../state.js" */

const WOULD = { seen: "would see", located: "would locate", aware: "would lose track of", unaware: "would forget" };

/** @param {Pen} pen */
const haltRadius = ({ camera }) => Math.max(12, camera.zoom * 2.2 + 4);

/** @param {SceneEvent} event */
const isPartOfMoving = (event) => event.type === "party-marched" || (event.type === "check-made" && event.sneaking);

/** @param {Shift} shift */
const verbOf = ({ level, was }) => (level === "aware" && was === "unaware" ? "would sense" : WOULD[level]);

/** @param {Scene} scene @param {Shift[]} alike */
function shiftLine(scene, alike) {
  const [first] = alike;
  const who = listed([...new Set(alike.map(({ observer }) => observer))].map((id) => titleOf(scene, id)));
  const what = listed([...new Set(alike.map(({ subject }) => subject))].map((id) => nameOf(scene, id)));
  return h("li", null, icon(LEVEL_ICONS[first.level]), `${who} ${verbOf(first)} ${what}.`);
}

export class WhatIfOverlay {
  /** @type {LatestAnswer<Preview & {movers: string[]}>} */
  #answer = new LatestAnswer();

  /** @param {GmState} gm */
  constructor(gm) {
    this.gm = gm;
  }

  /** @param {Json | undefined} command */
  ask(command) {
    if (!command) return this.#answer.clear();
    const movers = command.type === "march" ? command.tokens : command.type === "move" ? [command.token] : [];
    this.#answer.to([this.gm.version, this.gm.live?.seq, command], async () => ({
      ...(await this.gm.send("what-if", { command })),
      movers,
    }));
  }

  get isRefused() {
    return Boolean(this.#answer.error);
  }

  get halts() {
    return Boolean(this.#answer.value?.result.halted);
  }

  get #events() {
    return /** @type {SceneEvent[]} */ (this.#answer.value?.events ?? []);
  }

  /** Where each token that the command walks would be afterwards, leader first. @returns {Record<string, Point>} */
  get ends() {
    const { result, movers = [] } = this.#answer.value ?? {};
    const at = /** @type {any} */ (result?.at);
    return at ? Object.fromEntries(movers.map((id) => [id, Array.isArray(at) ? at : at[id]])) : {};
  }

  /** @param {Pen} pen */
  drawFinds(pen) {
    drawFinds(pen, this.#events, [5, 5]);
  }

  /** Where anyone would end up short of the goal or away from it, and why. */
  get #stops() {
    const { movers = [] } = this.#answer.value ?? {};
    const moved = movedByTriggers(this.#events);
    return Object.entries(this.ends).flatMap(([id, at]) => {
      if (moved.includes(id)) return { at, text: "Moved here by a trigger" };
      return this.halts && id === movers[0] ? { at, text: "Halts here" } : [];
    });
  }

  /** It comes before any label, so that they keep clear of it. @param {Pen} pen */
  drawHalt(pen) {
    for (const { at } of this.#stops) {
      pen.disc(at, haltRadius(pen), { edge: COLOURS.gold, width: 2.5 });
      pen.take(at, haltRadius(pen) + 1);
    }
  }

  /** @param {Pen} pen */
  labelHalt(pen) {
    for (const { at, text } of this.#stops)
      drawNote(pen, [{ text, size: 11, colour: COLOURS.gold }], at, haltRadius(pen), "below");
  }

  /** Changes of level that no find already tells of, gathered by subject and outcome, and then by observers. */
  #shifts() {
    const found = new Set(this.#events.filter(isDetection).map(({ subject }) => subject));
    const noticed = this.#events.filter((event) => event.type === "creature-noticed");
    /** @type {Map<string, Shift[]>} */
    const gathered = new Map();
    for (const shift of this.#answer.value?.shifts ?? []) {
      if (found.has(shift.subject)) continue;
      if (noticed.some(({ observer, subject }) => observer === shift.observer && subject === shift.subject)) continue;
      const key = `${verbOf(shift)} ${shift.subject}`;
      gathered.set(key, [...(gathered.get(key) ?? []), shift]);
    }
    /** @type {Map<string, Shift[]>} */
    const lines = new Map();
    for (const alike of gathered.values()) {
      const key = JSON.stringify([verbOf(alike[0]), alike.map(({ observer }) => observer)]);
      lines.set(key, [...(lines.get(key) ?? []), ...alike]);
    }
    return [...lines.values()];
  }

  view() {
    const { value, error } = this.#answer;
    if (!value && !error) return null;
    const { scene } = this.gm;
    const told = describe(this.#events).filter(({ events }) => !events.every(isPartOfMoving));
    const traps = this.halts ? trapAhead(scene, this.ends) : [];
    const found = [...traps, ...told.map(({ text }) => text)].map((text) => h("li.find", null, icon("clue"), text));
    const lines = [...found, ...this.#shifts().map((alike) => shiftLine(scene, alike))];
    return h(
      "section.what-if.floating",
      { "aria-label": "What if", "aria-live": "polite" },
      h("h4", null, "What if"),
      lines.length ? h("ul", null, lines) : hint(error || "Nobody would notice anything new."),
    );
  }
}
