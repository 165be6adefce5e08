/**
 * The faces of dice rolled at the table, typed for each creature and sent as a `batch`'s `dice`. A preview says who
 * would roll what, so this serves for any command under any rules.
 */

import { saved } from "../saved.js";
import { LatestAnswer, redraw } from "../store.js";
import { listed, titleOf, tokenOf } from "../things.js";
import { TypedRolls } from "../typed-roll.js";
import { hint, onOff } from "../ui/controls.js";
import { openForm } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { readFaces } from "../ui/numbers.js";

/** @import {Preview, RollDue} from "../../client/protocol.js" */
/** @import {Json} from "../types.js" */
/** @import {GmState} from "./state.js" */

/** The commands after which somebody may have to roll. */
const MAY_ROLL = [
  ...["hide", "sneak", "search", "attempt", "create-diversion", "attack", "noise", "start-combat", "next-round"],
  "close-up",
  ...["move", "march", "peek", "set-door", "put", "apply-effect", "end-effect", "call-in", "set-situation", "batch"],
];
const ASKING = "ask-for-dice";

export class TableDice {
  #typed = new TypedRolls(readFaces);
  /** @type {LatestAnswer<Preview>} */
  #preview = new LatestAnswer();
  #warning = "";

  /** @param {GmState} gm */
  constructor(gm) {
    this.gm = gm;
  }

  /** @param {string} id @param {string} name */
  box(id, name) {
    return this.#typed.box(id, `Dice for ${name}`, "Dice");
  }

  get #ids() {
    return this.#typed.ids.filter((id) => tokenOf(this.gm.scene, id));
  }

  /** Those with dice typed come first, since the first makes a roll that is the whole group's. @param {string[]} ids */
  rollersFirst(ids) {
    const has = (/** @type {string} */ id) => Number(this.#ids.includes(id));
    return ids.toSorted((a, b) => has(b) - has(a));
  }

  /** Some commands as a `batch` that carries the dice that can be read. @param {Json[]} commands */
  batch(commands) {
    const dice = this.#ids.map((id) => [id, this.#typed.reading(id).value ?? []]);
    return { type: "batch", commands, dice: Object.fromEntries(dice) };
  }

  /** What some commands would do with the dice typed so far. @param {Json[]} commands */
  preview(commands) {
    const { gm } = this;
    const ask = (/** @type {Json} */ command) => gm.send("what-if", { command });
    const batch = this.batch(commands);
    // A wrong face must not take away the box in which to mend it.
    return this.#preview.to([gm.version, batch], () => ask(batch).catch(() => ask({ ...batch, dice: {} })));
  }

  /** A box for each creature that these commands would have roll. @param {...Json} commands */
  boxes(...commands) {
    return this.rows(this.preview(commands)?.rolls);
  }

  /** @param {RollDue[]} [rolls] */
  rows(rolls = []) {
    const { scene } = this.gm;
    const ids = new Set([...rolls.map(({ token }) => token), ...this.#ids]);
    // In the scene's order, so that none moves while it is typed in.
    const rows = scene.tokens
      .filter(({ id }) => ids.has(id))
      .map(({ id }) => {
        const due = rolls.filter(({ token }) => token === id).map(({ dice, purpose }) => `${dice} ${purpose}`);
        const name = titleOf(scene, id);
        return this.#typed.row(id, name, { label: `Dice for ${name}`, note: due.join(", then ") || "No roll is due" });
      });
    return (
      rows.length > 0 &&
      h(
        ".table-dice.stack",
        { key: "dice", role: "group", "aria-label": "Dice rolled at the table" },
        hint("Type what real dice show, with no modifiers. Any left out are rolled for you."),
        rows,
      )
    );
  }

  /** Send commands with the dice, and give their results. Faces that no roll needed stay in their boxes. @param {...Json} commands @returns {Promise<any[]>} */
  async send(...commands) {
    const { gm } = this;
    const scene = gm.sceneId;
    if (commands.length === 1 && !this.#ids.length) return [await gm.call(commands[0].type, { ...commands[0], scene })];
    const { results, unused = {} } = await this.#typed.use(this.#ids, (dice) =>
      gm.call("batch", { scene, commands, dice }),
    );
    for (const [id, faces] of Object.entries(unused)) this.#typed.set(id, faces.join(" "));
    const names = Object.keys(unused).map((id) => titleOf(gm.scene, id));
    this.#warning = names.length ? `No roll needed the dice that are left for ${listed(names)}.` : "";
    if (this.#warning) gm.toast(this.#warning);
    return results;
  }

  /** Tell how it went, and go on warning of any dice that were left. @param {string} text */
  toast(text) {
    this.gm.toast(`${text} ${this.#warning}`.trim());
  }

  /** As `send`, but first ask for any dice that are due, if the GM wants that. @param {...Json} commands @returns {Promise<any[]>} */
  async ask(...commands) {
    const command = this.batch(commands);
    // If the preview is refused, the command itself will say why.
    const preview = isAsking() ? await this.gm.send("what-if", { command }).catch(() => undefined) : undefined;
    if (!preview?.rolls?.length) return this.send(...commands);
    return new Promise((resolve, reject) =>
      openForm({
        title: "Roll the dice",
        verb: "Use these",
        extra: () => this.rows((this.preview(commands) ?? preview).rolls),
        act: () => this.send(...commands).then(resolve),
        closed: () => reject(Object.assign(new Error("Cancelled, so nothing happened."), { code: "cancelled" })),
      }),
    );
  }
}

const isAsking = () => saved.get(ASKING) !== null;

/** Whether a command must go through `sendAsking`. @param {string} type */
export const mustAsk = (type) => MAY_ROLL.includes(type) && isAsking();

/** Send any command, once the GM has given the dice that it needs. @param {GmState} gm @param {string} type @param {Json} [fields] @returns {Promise<any>} */
export async function sendAsking(gm, type, fields = {}) {
  const results = await new TableDice(gm).ask(...(type === "batch" ? fields.commands : [{ ...fields, type }]));
  return type === "batch" ? { results } : results[0];
}

export function askingSwitch() {
  /** @param {boolean} on */
  const set = (on) => {
    if (on) saved.set(ASKING, "");
    else saved.remove(ASKING);
    redraw();
  };
  return onOff("Ask me for every roll", isAsking(), set, {
    title: "Whenever something that you do calls for dice, you are told whose and which, and can type them",
  });
}
