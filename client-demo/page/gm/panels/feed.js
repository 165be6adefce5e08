/** What has just happened, newest first. */

import { describe, isDetection } from "../../../client/wording.js";
import { newestFirst } from "../../outcomes.js";
import { inParty } from "../../things.js";
import { button, empty, hint, segments } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { refresh } from "../../ui/refresh.js";
import { showSeats } from "../dialogs/seats.js";
import { lineView, retell } from "./lines.js";

/** @import {Json, Scene} from "../../types.js" */
/** @import {IconName} from "../../ui/icons.js" */
/** @import {Desk} from "../desk.js" */
/** @import {Told} from "./lines.js" */

const KEPT = 300;
const SHOWN = 60;
const FOR_THE_GM = new Set(["whisper", "trigger-failed", "combat-started", "undone"]);

export class Feed {
  /** @type {Told[]} */ #lines = [];
  /** @type {"party" | "all"} */ #scope = "party";

  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
    desk.client.on("scene", () => this.#recall([]));
    desk.client.on("update", (live, events) => {
      if (live !== desk.live) return;
      const time = Date.now() / 1000;
      const lines = describe(events, live.snapshot).map((line, i) => ({ ...line, time, key: `live ${live.seq}.${i}` }));
      if (events.some(({ type }) => type === "undone"))
        this.#recall([...lines, ...this.#lines.filter(({ type }) => FOR_THE_GM.has(type))]);
      else this.#lines = [...newestFirst(lines), ...this.#lines].slice(0, KEPT);
    });
  }

  /** Start again from the scene's history, which leaves out finds that were undone. @param {Told[]} kept Lines that history lacks. */
  async #recall(kept) {
    const { desk } = this;
    const { live } = desk;
    this.#lines = kept;
    if (!live) return;
    // Updates that arrive before the answer are in it already.
    const answer = await desk.client.send("history", { scene: live.id }).catch(refresh);
    if (!answer || live !== desk.live) return;
    this.#lines = [...kept, ...retell(answer.entries, live.snapshot)].sort((a, b) => b.time - a.time);
    refresh();
  }

  view() {
    const { desk } = this;
    if (!this.#lines.length) return firstSteps(desk);
    const lines = this.#lines
      .filter((line) => this.#scope === "all" || concernsParty(desk.scene, line))
      .slice(0, SHOWN);
    const latest = lines.find(({ events }) => events.some(isDetection));
    return [
      segments(
        "Show",
        [
          ["party", "The party"],
          ["all", "Everyone"],
        ],
        this.#scope,
        (scope) => {
          this.#scope = scope;
          refresh();
        },
      ),
      h(
        ".lines",
        { role: "log", "aria-label": "Feed" },
        lines.map((line) => lineView(desk, line, line === latest)),
      ),
      !lines.length && firstSteps(desk),
    ];
  }
}

/** @param {Scene} scene @param {Told} line */
function concernsParty(scene, { type, events }) {
  /** @param {Json} event */
  const names = ({ observer, subject, token, target, noticed = [] }) => [
    observer,
    subject,
    token,
    target,
    ...noticed.flatMap(names),
  ];
  return FOR_THE_GM.has(type) || events.flatMap(names).some((id) => inParty(scene, id));
}

/** @param {Desk} desk */
function firstSteps(desk) {
  /** @param {IconName} sign @param {string} title @param {string} text */
  const step = (sign, title, text) => h("li", null, icon(sign), h("p", null, h("strong", null, title), " ", text));
  return [
    empty("logo", "Nothing noticed yet", hint("Finds are told here as they happen, each with its reason.")),
    h(
      "ul.steps.stack",
      null,
      step("pointer", "Drag a hero.", "Before you let go, you see who would notice whom."),
      step("hide", "Set an ambush.", "Click a foe and choose Hide, or ask where it could."),
      step("undo", "Try anything.", "Undo takes it back, secret rolls and all."),
    ),
    !desk.seats.some(({ role }) => role === "player") && button("people", "Invite a player", () => showSeats(desk)),
  ];
}
