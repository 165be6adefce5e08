/** The scene's clock: the time and the buttons that let it pass, over the map, and a note of why it last stopped. */

import { describe, isDetection } from "../../../client/wording.js";
import { haltingTriggers, isSettled } from "../../halts.js";
import { keep } from "../../store.js";
import { inParty } from "../../things.js";
import { button, iconButton } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { REPEATS } from "../../ui/presses.js";
import { clockFace } from "./durations.js";
import { effectsMenu } from "./effects.js";

/** @import {SceneEvent} from "../../../client/protocol.js" */
/** @import {Pen} from "../../map/pen.js" */
/** @import {Json, Scene} from "../../types.js" */
/** @import {GmState} from "../state.js" */

const MOST_REASONS = 3;
const PAUSED = "The game is paused.";
/** These stop the clock when the party has a part in them, as do detections. */
const PARTY_HALTS = ["detection-held", "creature-noticed", "trap-sprung", "effect-ended"];

export class Clock {
  /** Why it stopped, until it moves again. @type {string[] | undefined} */ reasons;

  /** @param {GmState} gm */
  constructor(gm) {
    this.gm = gm;
    gm.client.on("update", (live, events, before) => live === gm.live && this.#follow(events, before));
    keep("play", this, "reasons");
  }

  /** @param {SceneEvent[]} events @param {Scene} before */
  #follow(events, before) {
    const { scene } = this.gm;
    const switchedOff = before.running && !scene.running;
    const halted = events.some((event) => event.type === "time-passed" && event.halted);
    const failure = events.find((event) => event.type === "clock-failed");
    const reasons = halted || switchedOff ? haltReasons(scene, events) : [];
    if (scene.resets !== before.resets || events.some(({ type }) => type === "undone")) return;
    if (failure) this.reasons = [failure.reason];
    else if (switchedOff && scene.round) this.reasons = ["Combat has begun."];
    else if (switchedOff && scene.paused) this.reasons = [PAUSED];
    else if (halted || reasons.length) this.reasons = reasons;
    else if (scene.running || scene.time !== before.time) this.reasons = undefined;
    else if (!scene.paused && this.reasons?.includes(PAUSED)) this.reasons = undefined;
  }

  view() {
    const { gm } = this;
    const { time = 0, running = false, round } = gm.scene;
    /** @param {number} seconds */
    const advance = (seconds) => () => gm.send("advance", { seconds });
    return h(
      "section.clock.floating",
      { "aria-label": "Clock", class: (running || this.reasons) && "lit" },
      h(
        ".row",
        null,
        effectsMenu(gm),
        h("strong.face", { role: "timer" }, clockFace(time)),
        button(null, "+Round", round ? () => gm.send("next-round") : advance(6), {
          title: round ? "Begin the next round" : "Let six seconds pass",
          ...REPEATS,
        }),
        button(null, "+1 min", advance(60), { title: "Let a minute pass", ...REPEATS }),
        button(null, "+10 min", advance(600), { title: "Let ten minutes pass", ...REPEATS }),
        button(running ? "stop" : "play", running ? "Stop" : "Run", () => gm.send("set-scene", { running: !running }), {
          class: running ? "run primary" : "run",
          title: "Let time pass as it does at the table",
        }),
      ),
    );
  }

  /** It goes beside the map, where it can cover no token. */
  stopNote() {
    const reasons = this.reasons;
    if (!reasons) return null;
    const more = reasons.length - MOST_REASONS;
    return h(
      ".stopped.floating",
      { role: "status", "aria-label": "Why the clock stopped" },
      h(
        "p.grow",
        null,
        h("strong", null, `Stopped at ${clockFace(this.gm.scene.time ?? 0)}. `),
        reasons.slice(0, MOST_REASONS).join(" "),
        more > 0 && ` And ${more} more.`,
      ),
      iconButton("close", "Dismiss", () => (this.reasons = undefined), { "data-tip": null }),
    );
  }
}

/** Take the room under its box, so that no name or label is written there. @param {Pen} pen */
export function keepClearOfClock(pen) {
  const box = document.querySelector(".clock")?.getBoundingClientRect();
  if (!box) return;
  const map = pen.canvas.getBoundingClientRect();
  const [halfWidth, halfHeight] = [box.width / 2, box.height / 2];
  pen.taken.push({ x: box.x - map.x + halfWidth, y: box.y - map.y + halfHeight, halfWidth, halfHeight, round: 0 });
}

/** The sentences of an update that halt the clock, with plain sightings last. @param {Scene} scene @param {SceneEvent[]} events */
function haltReasons(scene, events) {
  /** @param {Json} event */
  const hasParty = ({ observer, subject, token }) => [observer, subject, token].some((id) => inParty(scene, id));
  /** @param {SceneEvent} event */
  const halts = (event) =>
    event.type === "alert-changed"
      ? event.alert === "alarmed"
      : (isDetection(event) || PARTY_HALTS.includes(event.type)) && hasParty(event) && !isSettled(scene, event);
  const causes = describe(events).filter((sentence) => sentence.events.some(halts));
  causes.sort((a, b) => Number(a.type === "creature-noticed") - Number(b.type === "creature-noticed"));
  return [...causes.map(({ text }) => text), ...haltingTriggers(scene, events, "the clock")];
}
