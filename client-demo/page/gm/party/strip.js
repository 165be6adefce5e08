/** The strip under the map: whether the party has been noticed, and each hero, in marching order. */

import { distance } from "../../map/geometry.js";
import { keep, LatestAnswer } from "../../store.js";
import { initials, isHiding, partyOf, titleOf } from "../../things.js";
import { h } from "../../ui/dom.js";
import { showingErrors } from "../../ui/errors.js";
import { icon } from "../../ui/icons.js";
import { editCharacter } from "../roster/editor.js";
import { lacksStats, missingStats } from "../roster/missing-stats.js";
import { closeUpButton } from "./closing-up.js";
import { exposureOf } from "./exposure.js";
import { canMarch, inOrder, marchingParty } from "./order.js";
import { activitiesOf, activityChoice, sneakButtons } from "./sneaking.js";

/** @import {CharacterSheet} from "../../../client/protocol.js" */
/** @import {PlacedToken, Point} from "../../types.js" */
/** @import {Child} from "../../ui/dom.js" */
/** @import {GmState} from "../state.js" */
/** @import {Phrase} from "./exposure.js" */

const MOST_IN_STRIP = 12;
const DRAG_PIXELS = 6;
/** @type {Record<string, number | undefined>} */
const SHIFTS = { ArrowLeft: -1, ArrowRight: 1 };

/** @param {Phrase} phrase @param {Child} [mark] */
const told = ([before, name = "", after], mark) =>
  h("small.told", null, mark, h("span.who", null, before + name), h("span", null, after));

export class PartyStrip {
  /** @type {LatestAnswer<Map<string, CharacterSheet["passive"]>>} */
  #scores = new LatestAnswer("scene", { keptOffline: true });
  /** The order on show while it is being changed or saved. @type {string[] | undefined} */ draft;
  /** The hero that is being dragged along the strip. */ lifted = "";

  /** @param {GmState} gm */
  constructor(gm) {
    this.gm = gm;
    keep("scene", this, "draft", "lifted");
  }

  view() {
    const { gm } = this;
    const heroes = this.#heroes;
    if (!heroes.length) return null;
    const shown = heroes.slice(0, MOST_IN_STRIP);
    const ids = shown.map(({ id }) => id).sort();
    this.#scores.to([gm.version, ids], async () => {
      const sheets = await Promise.all(ids.map((token) => gm.send("sheet", { token })));
      return new Map(ids.map((id, i) => [id, sheets[i].passive]));
    });
    const [marchers, activities] = [marchingParty(gm.scene), activitiesOf(gm)];
    const leader = heroes.length > 1 ? heroes.find(canMarch) : undefined;
    const members = shown.map((hero) =>
      h(
        "li.hero",
        { key: hero.id, class: hero.id === this.lifted && "lifted" },
        this.#member(hero, hero === leader),
        lacksStats(hero) && this.#fillInButton(hero),
        activities.length > 0 && activityChoice(gm, hero, activities),
      ),
    );
    return h(
      "section.party",
      { "aria-label": "The party", inert: gm.pickingSpot },
      this.#standing(heroes, marchers),
      h(
        "ol.file",
        { "aria-label": "Marching order" },
        members,
        heroes.length > shown.length && h("li.hint", null, `+${heroes.length - shown.length}`),
      ),
      h(".sneaking", null, sneakButtons(gm, marchers), closeUpButton(gm, marchers)),
    );
  }

  get #heroes() {
    const heroes = inOrder(partyOf(this.gm.scene));
    const draft = this.draft;
    return draft ? heroes.sort((a, b) => draft.indexOf(a.id) - draft.indexOf(b.id)) : heroes;
  }

  /** How the party stands as a whole. A click selects it, to be marched. @param {PlacedToken[]} heroes @param {PlacedToken[]} marchers */
  #standing(heroes, marchers) {
    const { gm } = this;
    const { state, iconName, word, byWhom, full } = exposureOf(gm.scene, heroes);
    const onclick = () => {
      if (marchers.length) gm.board.camera.reveal(marchers[0].at);
      gm.select(marchers.map(({ id }) => id));
      gm.board.focus();
    };
    const props = { type: "button", class: state, title: `${full}\nClick to select the party.`, onclick };
    const words = h("span.lines", { "aria-live": "polite" }, h("strong", null, word), " ", told(byWhom));
    return h("button.standing", props, icon(iconName), words);
  }

  /** @param {PlacedToken} hero */
  #fillInButton({ id, character }) {
    const { gm } = this;
    const saved = gm.heroes.find((each) => each.id === character);
    const onclick = () => (saved ? editCharacter(gm, saved) : gm.goTo(id));
    const title = `${missingStats(titleOf(gm.scene, id))} Click to fill them in.`;
    return h("button.no-stats", { type: "button", title, onclick }, "No stats: fill in…");
  }

  /** @param {PlacedToken} hero @param {boolean} leads */
  #member(hero, leads) {
    const { gm } = this;
    const { id } = hero;
    const name = titleOf(gm.scene, id);
    const passive = this.#scores.value?.get(id);
    const { state, iconName, brief, full } = exposureOf(gm.scene, [hero]);
    const about = [
      `${name}${leads ? " leads" : ""}. ${isHiding(hero) ? "Hiding. " : ""}${full}`,
      passive && `${passive.name} ${passive.value}.`,
      typeof hero.hide === "number" && `Stealth ${hero.hide}.`,
      "Drag, or press Shift and ← or →, to change the marching order.",
    ];
    return h(
      "button.member",
      {
        type: "button",
        class: state,
        title: about.filter(Boolean).join("\n"),
        "aria-keyshortcuts": "Shift+ArrowLeft Shift+ArrowRight",
        onclick: () => this.lifted || gm.goTo(id),
        onpointerdown: (/** @type {any} */ event) => this.#lift(id, event),
        onkeydown: (/** @type {any} */ event) => this.#shift(id, event),
      },
      h(
        "span.row",
        null,
        h("span.initials", { "aria-hidden": true }, isHiding(hero) ? icon("hide") : initials(name)),
        h("span.name", null, name),
        leads && icon("flag"),
        " ",
        typeof hero.hide === "number" &&
          h("span.stealth", null, h("span", null, "Stealth "), h("strong", null, hero.hide)),
      ),
      " ",
      h("span.score", null, h("span.who", null, passive?.name), " ", h("strong", null, passive?.value)),
      " ",
      told(hero.staged ? ["Staged"] : brief, icon(iconName)),
    );
  }

  /** @param {string} id @param {PointerEvent & {currentTarget: HTMLElement}} press */
  #lift(id, press) {
    if (press.button) return;
    const list = /** @type {HTMLElement} */ (press.currentTarget.closest("ol"));
    /** @param {number} x @param {number} y @returns {Point} */
    const inList = (x, y) => [x + list.scrollLeft, y + list.scrollTop];
    // The slots stay as they were at the press, or heroes of unequal widths would swap back and forth.
    const slots = [...list.querySelectorAll(".hero")].map((slot) => {
      const { x, y, width, height } = slot.getBoundingClientRect();
      return inList(x + width / 2, y + height / 2);
    });
    const listening = new AbortController();
    /** @param {PointerEvent} event */
    const move = ({ clientX, clientY }) => {
      if (!this.lifted && distance([clientX, clientY], [press.clientX, press.clientY]) < DRAG_PIXELS) return;
      this.lifted = id;
      const gaps = slots.map((slot) => distance(slot, inList(clientX, clientY)));
      this.#place(id, gaps.indexOf(Math.min(...gaps)));
    };
    /** @param {Event} event */
    const end = (event) => {
      if (event instanceof KeyboardEvent && event.key !== "Escape") return;
      listening.abort();
      if (!this.lifted) return;
      if (event.type === "pointerup") showingErrors(list, () => this.#save(id));
      else this.draft = undefined;
      // The click that ends a drag comes first, and must not select.
      setTimeout(() => {
        this.lifted = "";
      });
    };
    addEventListener("pointermove", move, { signal: listening.signal });
    for (const type of ["pointerup", "pointercancel", "keydown"])
      addEventListener(type, end, { signal: listening.signal });
  }

  /** @param {string} id @param {KeyboardEvent & {currentTarget: HTMLElement}} event */
  async #shift(id, event) {
    const [by, member] = [SHIFTS[event.key], event.currentTarget];
    if (!by || !event.shiftKey) return;
    event.preventDefault();
    this.#place(id, Math.max(0, this.#heroes.findIndex((hero) => hero.id === id) + by));
    // An element loses the focus when it is moved.
    requestAnimationFrame(() => member.focus());
    await this.#save(id);
  }

  /** @param {string} id @param {number} place */
  #place(id, place) {
    const others = this.#heroes.map((hero) => hero.id).filter((other) => other !== id);
    this.draft = others.toSpliced(place, 0, id);
  }

  /** @param {string} moved */
  async #save(moved) {
    const { gm } = this;
    const [draft, heroes] = [this.draft, this.#heroes];
    try {
      if (inOrder(partyOf(gm.scene)).every((hero, i) => hero === heroes[i])) return;
      await gm.send("put", { tokens: heroes.map(({ id }, order) => ({ id, order })) });
      const place = heroes.findIndex(({ id }) => id === moved);
      const where = place ? `marches behind ${titleOf(gm.scene, heroes[place - 1].id)}` : "leads";
      gm.toast(`${titleOf(gm.scene, moved)} ${where}.`);
    } finally {
      if (this.draft === draft) this.draft = undefined;
    }
  }
}
