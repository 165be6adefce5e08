/** A search of the roster and the bestiary, whose best match is chosen as you type. */

import { keep, LatestAnswer } from "../../store.js";
import { button, hint } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { plainMessage } from "../../ui/faults.js";
import { nearName } from "./names.js";

/** @import {CreatureEntry, Creatures} from "../../../client/protocol.js" */
/** @import {Json} from "../../types.js" */
/** @import {GmState} from "../state.js" */

const LONGEST_NAME = 200;
const MOST_SHOWN = 40;
/** @type {Record<string, number>} */
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

/** @param {CreatureEntry} entry */
const keyOf = ({ source, name }) => `${source} ${name}`;

export class CreatureSearch {
  /** What is in the box. */ text = "";
  /** The entry that was picked in place of the best match. */ picked = "";
  /** @type {LatestAnswer<Creatures>} */ #found = new LatestAnswer();
  /** @type {LatestAnswer<string | undefined>} */ #near = new LatestAnswer();
  #id = `creatures-${Math.random().toString(36).slice(2)}`;

  /**
   * @param {GmState} gm @param {() => string} ruleset The rules to give figures for.
   * @param {(text: string) => string} [nameIn] The part of the box's text to search for.
   */
  constructor(gm, ruleset, nameIn = (text) => text) {
    this.gm = gm;
    this.ruleset = ruleset;
    this.nameIn = nameIn;
    keep("page", this, "text", "picked");
  }

  get name() {
    return this.nameIn(this.text).trim();
  }

  get #entries() {
    const { gm } = this;
    const question = { text: this.name, ruleset: this.ruleset(), limit: MOST_SHOWN };
    const key = [question, gm.campaign.characters, gm.client.status];
    return this.#found.to(key, () => gm.call("find-creatures", question))?.creatures ?? [];
  }

  /** With an empty box, nothing is chosen until it is picked. @returns {CreatureEntry | undefined} */
  get chosen() {
    const entries = this.#entries;
    return entries.find((entry) => keyOf(entry) === this.picked) ?? (this.name ? entries[0] : undefined);
  }

  /** What is chosen once the server has answered all that was typed. */
  async settled() {
    // Reading it asks the question, if the page has not been drawn since the last key.
    const { chosen } = this;
    if (this.#found.isCurrent && !this.#found.error) return chosen;
    await this.#found.settled();
    if (this.#found.error) throw new Error(this.#found.error);
    return this.chosen;
  }

  /** @param {string} text */
  type(text) {
    this.text = text;
    this.picked = "";
  }

  /** @param {CreatureEntry} entry */
  #pick(entry) {
    this.picked = keyOf(entry);
    requestAnimationFrame(() => document.getElementById(`${this.#id}-chosen`)?.scrollIntoView({ block: "nearest" }));
  }

  /** Put the cursor in the box, so that typing replaces what is there. */
  focus() {
    const box = /** @type {HTMLInputElement | null} */ (document.getElementById(`${this.#id}-box`));
    box?.focus();
    box?.select();
  }

  /** @param {Json} [props] Its `oninput` and `onkeydown` run after the search's own. */
  box({ oninput, onkeydown, ...props } = {}) {
    return h("input.creature-search", {
      id: `${this.#id}-box`,
      role: "combobox",
      "aria-label": "Find a creature",
      "aria-controls": this.#id,
      "aria-expanded": true,
      "aria-activedescendant": this.chosen && `${this.#id}-chosen`,
      placeholder: "Find a creature",
      autocomplete: "off",
      spellcheck: "false",
      maxlength: LONGEST_NAME,
      value: this.text,
      ...props,
      oninput: (/** @type {any} */ event) => {
        this.type(event.target.value);
        return oninput?.(event);
      },
      onkeydown: (/** @type {KeyboardEvent} */ event) => {
        if (!STEPS[event.key]) return onkeydown?.(event);
        event.preventDefault();
        const { chosen } = this;
        const next = this.#entries[chosen ? this.#entries.indexOf(chosen) + STEPS[event.key] : 0];
        if (next) this.#pick(next);
      },
    });
  }

  /** The matches, with the notes of the chosen one. */
  results() {
    const { chosen } = this;
    const { value, error } = this.#found;
    if (error) return h("p.hint", { role: "alert" }, plainMessage(error));
    if (value && !value.creatures.length) return this.#noMatch();
    const rows = this.#entries.map((entry) => {
      const on = entry === chosen;
      return h(
        "li",
        {
          key: keyOf(entry),
          id: on && `${this.#id}-chosen`,
          role: "option",
          "aria-selected": on,
          onclick: () => this.#pick(entry),
        },
        h("p.row", null, h("span.grow", null, entry.name), h("small", null, entry.hero ? "Hero" : entry.source_title)),
        h("small", null, entry.summary),
        on && entry.notes?.map((note) => h("small.remark", null, plainMessage(note))),
      );
    });
    return h("ul.creatures", { id: this.#id, role: "listbox", "aria-label": "Creatures" }, rows);
  }

  /** A near name is offered, and never chosen: what was typed may be the name of a new creature. */
  #noMatch() {
    const [name, ruleset] = [this.name, this.ruleset()];
    const near = this.#near.to([name, ruleset], () => nearName(this.gm, name, ruleset));
    const accept = () => this.type(this.text.slice(0, this.text.lastIndexOf(name)) + near);
    return [
      hint(`No creature is called “${name}”.`),
      near && this.#near.isCurrent && button(null, `Did you mean ${near}?`, accept),
    ];
  }

  /** The bestiary's credit. */
  credit() {
    return h("small.credit", null, this.#found.value?.credit);
  }
}
