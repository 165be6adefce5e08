/** The tool that places creatures: any number from the roster or the bestiary, or one that is blank. */

import { Grid } from "../../map/grid.js";
import { keep } from "../../store.js";
import { hint, segments } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { fields, merge, text, toggle } from "../../ui/fields.js";
import { readNumber } from "../../ui/numbers.js";
import { waitBriefly } from "../../ui/waiting.js";
import { labelFrom, newCreature } from "../dialogs/creature.js";
import { CREATURES, presetOf } from "../presets.js";
import { COUNT_FIRST } from "../roster/names.js";
import { characterName, placingWarning } from "../roster/party.js";
import { CreatureSearch } from "../roster/search.js";
import { PointTool } from "./points.js";

/** @import {CreatureEntry} from "../../../client/protocol.js" */
/** @import {Json, Keys, Point} from "../../types.js" */

const MOST_AT_ONCE = 49;

export class CreatureTool extends PointTool {
  #search = new CreatureSearch(
    this.gm,
    () => this.gm.ruleset,
    (typed) => typed.replace(COUNT_FIRST, ""),
  );
  /** A label that was typed is for one kind of creature only. @type {{count: string, options: Json, labels: Map<string, string | null>}} */
  #own = keep("page", { count: "1", options: {}, labels: new Map() });
  #wantsFocus = true;
  /** Whether something has been placed since the last typing, which Ctrl+Z should then take back. */
  #justPlaced = false;
  /** A number that was typed before a name goes with that name, so "ogre" after "5 gob" is one ogre. */
  #isCountInName = false;

  /** The side that the next creature joins. The switch and the Group field are two ways to set its group. */
  get #side() {
    const group = this.#search.chosen?.hero ? CREATURES.Hero.group : this.#own.options.group || CREATURES.Foe.group;
    return Object.values(CREATURES).find((side) => side.group === group) ?? { group };
  }

  update() {
    const { chosen, name } = this.#search;
    const hero = chosen?.hero ? this.gm.heroes.filter((each) => characterName(each) === chosen.name) : [];
    const several = !hero.length && Number(this.#own.count) > 1 ? `${this.#own.count} × ` : "";
    const blank = name ? `Click to make a new creature called ${name}` : "Type a name, or click to make a new creature";
    const { group } = this.#side;
    const side = presetOf(CREATURES, this.#side) ? `the ${group}` : `the group “${group}”`;
    const action = chosen ? `Click to place ${several}${chosen.name}` : blank;
    this.hint = [`${action}, to join ${side}`, placingWarning(this.gm, hero)].filter(Boolean).join(" · ");
  }

  cancel() {
    this.#wantsFocus = true;
    return super.cancel();
  }

  bar() {
    const search = this.#search;
    // The box is on the page only once this view has been drawn.
    if (this.#wantsFocus) queueMicrotask(() => search.focus());
    this.#wantsFocus = false;
    const box = search.box({
      placeholder: "Find, as in “5 gob”",
      oninput: () => {
        const inName = COUNT_FIRST.exec(search.text)?.[1];
        if (inName || this.#isCountInName) this.#own.count = inName ?? "1";
        this.#isCountInName = Boolean(inName);
        this.#justPlaced = false;
      },
      onkeydown: (/** @type {KeyboardEvent} */ event) => this.#onKey(event),
    });
    const count = h("input", {
      type: "number",
      min: 1,
      max: MOST_AT_ONCE,
      value: this.#own.count,
      onfocus: (/** @type {any} */ event) => event.target.select(),
      onkeydown: (/** @type {KeyboardEvent} */ event) => this.#onKey(event),
      oninput: (/** @type {any} */ event) => {
        this.#own.count = event.target.value;
        this.#isCountInName = false;
      },
    });
    const { chosen } = search;
    return h(
      ".creature-bar.row",
      null,
      box,
      !chosen?.hero && this.#sideSwitch(),
      chosen && !chosen.hero && h("label.row", null, "Count", count),
    );
  }

  #sideSwitch() {
    /** @param {string} name */
    const choose = (name) => {
      this.#own.options = { ...this.#own.options, group: CREATURES[name].group };
      this.#readyForName();
    };
    return segments(
      "Side",
      Object.keys(CREATURES).map((name) => [name, name]),
      presetOf(CREATURES, this.#side) ?? "",
      choose,
    );
  }

  /** Only for the mouse: on a phone it would raise the keyboard. */
  #readyForName() {
    if (!this.gm.board.cursor && !matchMedia("(pointer: coarse)").matches) this.#search.focus();
  }

  /** The page's shortcuts are off while a box has the cursor, which here is nearly always. @param {KeyboardEvent} event */
  #onKey(event) {
    const { gm } = this;
    const undo = this.#justPlaced && (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
    if (!undo && event.key !== "Enter" && event.key !== "Escape") return undefined;
    event.preventDefault();
    if (undo) return gm.send(event.shiftKey ? "redo" : "undo");
    if (event.key === "Escape") gm.use(gm.selectTool);
    return gm.board.focus();
  }

  panel() {
    const search = this.#search;
    const { chosen } = search;
    return h(
      "section.inspector.bestiary.stack",
      { "aria-label": "Bestiary" },
      h("header", null, h("h2", null, "Creatures")),
      search.results(),
      chosen ? this.#settings(chosen) : hint("With none chosen, a click makes a blank one, or takes a stat block."),
      search.credit(),
    );
  }

  /** What players are told, if the GM has chosen to tell them. @param {CreatureEntry} entry */
  #label({ name }) {
    return this.#own.labels.get(name) ?? (this.#own.options.tell ? labelFrom(name) : undefined);
  }

  /** @param {CreatureEntry} entry */
  #settings(entry) {
    const whose = [
      text("group", "Group", { blank: "foes" }),
      text("label", "Players are told", { blank: entry.figures.label ?? "Creature" }),
      toggle("tell", "Tell players its name"),
    ];
    const state = [toggle("hide", "Hidden, with a roll for each"), toggle("staged", "Staged: out of play for now")];
    const values = { ...this.#own.options, label: this.#label(entry) };
    return fields(entry.hero ? state : [...whose, ...state], values, ({ label, ...patch }) => {
      if (label !== undefined) this.#own.labels = new Map(this.#own.labels).set(entry.name, label);
      this.#own.options = merge(this.#own.options, patch);
    });
  }

  /** Where a creature of the chosen size would stand. @param {Point} point @param {Keys} keys */
  snap(point, keys) {
    if (keys.shiftKey) return super.snap(point, keys);
    return new Grid(this.gm.scene.grid).centre(point, this.#search.chosen?.figures.size ?? 5);
  }

  /** @param {Point} point @param {Keys} keys */
  async tap(point, keys) {
    const { gm } = this;
    // Before the answer comes, so that the next name can be typed at once.
    this.#readyForName();
    const typedCount = this.#own.count;
    const entry = await waitBriefly(this.#search.settled());
    const at = this.snap(point, keys);
    if (!entry) {
      const name = this.#search.name || undefined;
      const unknown = `Neither the roster nor the bestiary has “${name}”. Paste its stat block, or add it with default stats.`;
      return newCreature(gm, at, { ...this.#side, name }, undefined, name && unknown);
    }
    const count = entry.hero ? 1 : readNumber(typedCount || "1");
    if (!Number.isInteger(count) || count < 1 || count > MOST_AT_ONCE)
      throw new Error(`The count must be a whole number from 1 to ${MOST_AT_ONCE}.`);
    const { hide, staged } = this.#own.options;
    const whose = !entry.hero && { ...this.#side, label: this.#label(entry) };
    await gm.send("add-creature", {
      name: entry.name,
      source: entry.source,
      at,
      count,
      hide: hide || undefined,
      staged,
      ...whose,
    });
    this.#justPlaced = true;
    if (entry.hero) await gm.refresh();
  }
}
