/** Triggers that most dungeons want, ready for the editor. What a template leaves out, the editor asks for. */

import { partyGroup } from "../../things.js";
import { isWaiting, reserves } from "./trap-effects.js";

/** @import {Json, Scene} from "../../types.js" */
/** @typedef {{name: string, fires?: string, when: Json, do: Json[]}} Template */

const ALARM = { event: "alert-changed", alert: "alarmed" };
const partyEnters = (/** @type {Scene} */ scene) => ({ event: "entered-zone", group: partyGroup(scene) });

/** The group outside the party that waits out of play, if there is just one. @param {Scene} scene */
function reserve(scene) {
  const groups = reserves(scene).filter((group) => isWaiting(scene, group));
  return groups.length === 1 ? groups[0] : undefined;
}

/** @param {Scene} scene @returns {Template[]} */
export const templates = (scene) => [
  {
    name: "Reinforcements at an alarm",
    fires: "once",
    when: ALARM,
    do: [{ type: "call-in", group: reserve(scene), toward: "{observer}" }],
  },
  { name: "An alarm locks a door", fires: "once", when: ALARM, do: [{ type: "set-door", state: "locked" }] },
  {
    name: "A sentry lights a beacon",
    fires: "once",
    when: { event: "creature-noticed", hiding_too: true, subject_group: partyGroup(scene) },
    do: [{ type: "put", lights: [{ on: true }] }],
  },
  {
    name: "The game pauses at an alarm",
    fires: "always",
    when: ALARM,
    do: [{ type: "set-scene", paused: true }, { type: "halt" }],
  },
  {
    name: "A tripwire rings a bell",
    fires: "once",
    when: partyEnters(scene),
    do: [{ type: "noise", token: "{observer}", range: 120, text: "A bell jangles." }, { type: "halt" }],
  },
  {
    name: "The sharp-eyed get a clue",
    when: { ...partyEnters(scene), difficulty: 14 },
    do: [{ type: "whisper", text: "{observer} feels a cold draught." }, { type: "halt" }],
  },
  {
    name: "A pressure plate lets out fog",
    fires: "once",
    when: partyEnters(scene),
    do: [{ type: "apply-effect", name: "fog-cloud", token: "{observer}" }, { type: "halt" }],
  },
];
