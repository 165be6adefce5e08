/** The finds that wait for the GM's word. They head the sidebar, where they hide nothing on the map. */

import { nameOf } from "../../client/wording.js";
import { centreOf } from "../map/pick.js";
import { LatestAnswer } from "../store.js";
import { itemOf, titleOf } from "../things.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { isOfCreature, whoIsWarned, whoLearns } from "./who-learns.js";

/** @import {HeldFind} from "../../client/protocol.js" */
/** @import {GmState} from "./state.js" */
/** @typedef {keyof typeof VERDICTS} Verdict */

const VERDICTS = {
  reveal: { label: "Reveal", effect: "The character finds it, and passes it on as usual" },
  hint: { label: "Hint", effect: "The character learns only that something is about" },
  deny: { label: "Deny", effect: "Nobody is told, and it stays hidden from this character" },
};

/** Each find of a creature costs a question. Those further down the card get theirs as these are settled. */
const MOST_PREVIEWS = 8;

/** @param {HeldFind} find */
const keyOf = ({ observer, subject }) => JSON.stringify([observer, subject]);

export class HeldFinds {
  /** The allies whom revealing would warn, by each find's key. @type {LatestAnswer<Map<string, string[]>>} */
  #warned = new LatestAnswer();

  /** @param {GmState} gm */
  constructor(gm) {
    this.gm = gm;
  }

  view() {
    const finds = this.gm.scene.held ?? [];
    this.#preview(finds);
    if (!finds.length) return null;
    const title = finds.length > 1 ? `${finds.length} finds wait for you` : "A find waits for you";
    return h(
      "section.held.floating",
      { "aria-label": "Held finds", key: "held" },
      h(
        "header.row.wrap",
        null,
        icon("pause"),
        h("h4.grow", { role: "alert" }, title),
        finds.length > 1 && this.#buttons(finds, " all"),
      ),
      h(
        "ul",
        null,
        finds.map((find) => this.#row(find)),
      ),
    );
  }

  /** @param {HeldFind[]} finds */
  #preview(finds) {
    const { gm } = this;
    const asked = finds.filter((find) => isOfCreature(gm.scene, find)).slice(0, MOST_PREVIEWS);
    if (!asked.length) return this.#warned.clear();
    this.#warned.to(gm.version, async () => {
      const warned = new Map();
      for (const find of asked) warned.set(keyOf(find), await whoIsWarned(gm, find));
      return warned;
    });
  }

  /** @param {HeldFind} find */
  #isHeld(find) {
    return Boolean(this.gm.live?.snapshot.held?.some((held) => keyOf(held) === keyOf(find)));
  }

  /** @param {HeldFind} find */
  #row(find) {
    const { gm } = this;
    const { observer, subject, summary } = find;
    const warned = isOfCreature(gm.scene, find) ? this.#warned.value?.get(keyOf(find)) : [];
    const show = () => {
      const item = itemOf(gm.scene, subject);
      if (!item) return;
      gm.board.camera.reveal(centreOf(item));
      gm.highlight.show([], centreOf(item));
    };
    return h(
      "li.row.wrap",
      { key: keyOf(find) },
      h(
        "button.grow",
        { type: "button", title: "Show it on the map", onclick: show },
        h("strong", null, `${titleOf(gm.scene, observer)} would find ${nameOf(gm.scene, subject)}`),
        h("small", null, summary),
        h("small.who-learns", null, warned && whoLearns(gm.scene, find, warned)),
      ),
      this.#buttons([find]),
    );
  }

  /** @param {HeldFind[]} finds */
  #buttons(finds, suffix = "") {
    const buttons = Object.entries(VERDICTS).map(([verdict, { label, effect }]) =>
      button(null, label + suffix, () => this.#decide(finds, /** @type {Verdict} */ (verdict)), {
        title: effect,
        class: suffix ? "quiet" : verdict === "reveal" && "primary",
      }),
    );
    return h(".verdicts.row", null, buttons);
  }

  /** @param {HeldFind[]} finds @param {Verdict} verdict */
  async #decide(finds, verdict) {
    // One at a time, since revealing a trap to one hero settles it for the others.
    for (const find of finds) {
      const { observer, subject } = find;
      if (this.#isHeld(find)) await this.gm.send("decide", { observer, subject, verdict });
    }
  }
}
