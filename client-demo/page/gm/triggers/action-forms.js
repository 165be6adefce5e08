/**
 * What a trigger can do. Each form has the shape of the action that it writes.
 * An action that fits no shape exactly is left as it was written, so editing a trigger never loses part of it.
 */

import { tokenOf } from "../../things.js";
import { choice, choices, number, text, toggle } from "../../ui/fields.js";
import { otherScenes, WITHOUT_STATS } from "../dialogs/scene.js";
import {
  ALERT,
  creature,
  creatures,
  door,
  effect,
  either,
  group,
  guards,
  hasGuards,
  hearers,
  NEEDED,
  NOISE,
  things,
  toward,
  travellers,
  whisperWords,
} from "./action-fields.js";
import { asWritten, byName, guardsOf } from "./causes.js";
import { fits } from "./shapes.js";
import { hasMap, landing, spot } from "./spots.js";

/** @import {Json} from "../../types.js" */
/** @import {Field} from "../../ui/fields.js" */
/** @import {GmState} from "../state.js" */
/** @import {Cause} from "./action-fields.js" */
/** @import {Kind} from "./causes.js" */
/**
 * A form is offered if the rules have its command, each list that it requires has a choice, and it has what it `needs`.
 * @typedef {object} ActionForm
 * @property {string} label
 * @property {string | ((values: Json, gm: GmState) => string)} says On a card. A part in brackets is left out if its field is blank.
 * @property {Json} shape
 * @property {Json} [start]
 * @property {(gm: GmState, cause: Cause, values: Json) => Field[]} [fields]
 * @property {(gm: GmState, cause: Cause) => boolean} [needs]
 * @property {(gm: GmState, action: Json) => Promise<unknown>} [check] Throws if what was typed cannot work.
 * @property {(values: Json) => "once" | "always" | undefined} [fires] How often a new trigger that does this should fire.
 */

/** @type {Kind[]} */ const HIDEABLE = ["object", "secret door", "token"];
/** These happen only while time is passing already. */
const IN_TIME = ["guard-stuck"];

/** @type {Record<string, ActionForm>} */
export const ACTION_FORMS = {
  whisper: {
    label: "Whisper",
    says: "whisper $text[ to $to]",
    shape: { type: "whisper", text: "$text", to: "$to" },
    fields: (_, cause) => [whisperWords(cause), hearers(cause)],
  },
  tell: {
    label: "Whisper to chosen creatures",
    says: "whisper $text to $tokens",
    shape: { type: "whisper", text: "$text", tokens: "$tokens" },
    start: { tokens: [] },
    fields: (gm, cause) => [whisperWords(cause), creatures(gm, cause, "To the players of")],
  },
  halt: { label: "Halt the move", says: "halt the move", shape: { type: "halt" } },
  light: {
    label: "Switch a light",
    says: ({ flag }) => `switch $id ${flag ? "on" : "off"}`,
    shape: { type: "put", lights: [{ id: "$id", on: "$flag" }] },
    start: { flag: true },
    fields: ({ scene }) => [
      choice("id", "Light", byName(scene, scene.lights), NEEDED),
      either("Switch it", "On", "Off"),
    ],
  },
  door: {
    label: "Work a door",
    says: "leave $wall $state",
    shape: { type: "set-door", wall: "$wall", state: "$state" },
    start: { state: "open" },
    fields: (gm, cause) => [door(gm, cause), choice("state", "Leave it", ["open", "closed", "locked"], NEEDED)],
  },
  stage: {
    label: "Bring a creature in or out",
    fires: ({ flag }) => (flag ? undefined : "once"),
    says: ({ flag }) => (flag ? "take $token out of play" : "bring $token into play"),
    shape: { type: "put", tokens: [{ id: "$token", staged: "$flag" }] },
    start: { flag: false },
    fields: (gm, cause) => [creature(gm, cause), either("Take it", "Out of play", "Into play")],
  },
  reinforce: {
    label: "Call in reinforcements",
    fires: () => "once",
    says: "call in $group[, heading for $toward]",
    shape: { type: "call-in", group: "$group", toward: "$toward" },
    fields: (gm, cause) => [
      group(gm, cause, "Group to call in", { ...NEEDED, hint: "Its staged creatures come into play." }),
      toward(gm, cause),
    ],
  },
  reinforceSpot: {
    label: "Call reinforcements to a spot",
    fires: () => "once",
    says: "call in $group, heading for $x, $y",
    shape: { type: "call-in", group: "$group", at: ["$x", "$y"] },
    fields: (gm, cause) => [group(gm, cause, "Group to call in", { ...NEEDED, wide: true }), ...spot(gm)],
  },
  alert: {
    label: "Alert or calm guards",
    says: ({ group }) => (group ? "make the guards of $group $alert" : "make every guard $alert"),
    shape: { type: "set-alert", alert: "$alert", group: "$group" },
    needs: hasGuards,
    fields: (gm, cause) => [guards(gm, cause), ALERT],
  },
  alertChosen: {
    label: "Alert or calm chosen guards",
    says: "make $tokens $alert",
    shape: { type: "set-alert", alert: "$alert", tokens: "$tokens" },
    needs: hasGuards,
    start: { tokens: [] },
    fields: (gm, cause) => [creatures(gm, cause, "Guards", guardsOf(gm.scene)), ALERT],
  },
  investigate: {
    label: "Send guards to look at someone",
    says: "send the guards[ of $group] to look at $toward",
    shape: { type: "set-alert", alert: "suspicious", group: "$group", toward: "$toward" },
    needs: hasGuards,
    start: { toward: "{observer}" },
    fields: (gm, cause) => [guards(gm, cause), { ...toward(gm, cause), ...NEEDED }],
  },
  lure: {
    label: "Send guards to look at a spot",
    says: "send the guards[ of $group] to look at $x, $y",
    shape: { type: "set-alert", alert: "suspicious", group: "$group", at: ["$x", "$y"] },
    needs: hasGuards,
    fields: (gm, cause) => [guards(gm, cause, { wide: true }), ...spot(gm)],
  },
  teleport: {
    label: "Teleport a creature to a spot",
    fires: () => "always",
    says: "teleport $token to $x, $y",
    shape: { type: "move", token: "$token", path: [["$x", "$y"]], teleport: true },
    start: { token: "{observer}" },
    fields: (gm, cause) => [{ ...creature(gm, cause), wide: true }, ...spot(gm)],
  },
  march: {
    label: "March creatures to a spot",
    says: "march $tokens to $x, $y",
    shape: { type: "march", tokens: "$tokens", path: [["$x", "$y"]], route: "$route" },
    start: { tokens: [], route: true },
    fields: (gm, cause) => [
      creatures(gm, cause, "Marchers, the leader first"),
      ...spot(gm),
      toggle("route", "Find the way round walls"),
    ],
  },
  walk: {
    label: "Walk a creature to a spot",
    says: ({ route }) => (route ? "walk $token to $x, $y" : "walk $token straight to $x, $y, jumping from any wall"),
    shape: { type: "move", token: "$token", path: [["$x", "$y"]], route: "$route" },
    start: { route: true },
    fields: (gm, cause) => [
      { ...creature(gm, cause), wide: true },
      ...spot(gm),
      toggle("route", "Find the way round walls"),
    ],
  },
  keyhole: {
    label: "Have a creature peek through a keyhole",
    says: "have $token peek through $wall",
    shape: { type: "peek", token: "$token", wall: "$wall" },
    fields: (gm, cause) => [creature(gm, cause), door(gm, cause)],
  },
  lean: {
    label: "Have a creature lean to a spot",
    says: "have $token lean to $x, $y",
    shape: { type: "peek", token: "$token", at: ["$x", "$y"] },
    fields: (gm, cause) => [{ ...creature(gm, cause), wide: true }, ...spot(gm)],
  },
  shout: {
    label: "Have a creature make a noise",
    says: "have $token make a noise[ ($text)][ that carries $range ft]",
    shape: { type: "noise", token: "$token", range: "$range", text: "$text" },
    fields: (gm, cause) => [creature(gm, cause), ...NOISE],
  },
  noise: {
    label: "Make a noise at a spot",
    says: "make a noise[ ($text)] at $x, $y[ that carries $range ft]",
    shape: { type: "noise", at: ["$x", "$y"], range: "$range", text: "$text" },
    fields: (gm) => [...spot(gm), ...NOISE],
  },
  add: {
    label: "Add creatures from the roster or bestiary",
    fires: () => "once",
    says: "add [$count of ]$name[ to $group] at $x, $y",
    shape: { type: "add-creature", name: "$name", count: "$count", group: "$group", at: ["$x", "$y"], hide: "$hide" },
    fields: (gm) => [
      text("name", "Creature’s name", { required: true, blank: "Skeleton", wide: true }),
      number("count", "How many", { fallback: 1 }),
      text("group", "In the group", { blank: "foes" }),
      ...spot(gm),
      toggle("hide", "They arrive hidden"),
    ],
    check: (gm, command) => gm.send("what-if", { command }),
  },
  reveal: {
    label: "Reveal something",
    says: "reveal $subject to whoever set it off",
    shape: { type: "reveal", subject: "$subject", observer: "{observer}" },
    needs: (_, { token }) => token,
    fields: (gm, cause) => [
      choice("subject", "Show whoever set it off", things(gm, { ...cause, token: false }, HIDEABLE), {
        ...NEEDED,
        wide: true,
      }),
    ],
  },
  hide: {
    label: "Have a creature hide",
    says: "have $token hide",
    shape: { type: "hide", token: "$token", force: "$force" },
    fields: (gm, cause) => [creature(gm, cause), toggle("force", "Even in plain view")],
  },
  sneak: {
    label: "Have several creatures sneak",
    says: "have $tokens sneak",
    shape: { type: "sneak", tokens: "$tokens" },
    start: { tokens: [] },
    fields: (gm, cause) => [creatures(gm, cause, "Who sneaks")],
  },
  cover: {
    label: "Have a creature take cover",
    says: "have $token take cover",
    shape: { type: "take-cover", token: "$token" },
    fields: (gm, cause) => [creature(gm, cause)],
  },
  diversion: {
    label: "Have a creature create a diversion",
    says: "have $token create a diversion",
    shape: { type: "create-diversion", token: "$token", total: "$total" },
    fields: (gm, cause) => [creature(gm, cause), number("total", "Total", { blank: "Roll it" })],
  },
  effect: {
    label: "Start an effect on a creature",
    says: "start $name on $token[ for $seconds s]",
    shape: { type: "apply-effect", name: "$name", token: "$token", seconds: "$seconds" },
    fields: (gm, cause) => [{ ...creature(gm, cause), wide: true }, ...effect(gm, "token")],
  },
  effectSpot: {
    label: "Start an effect at a spot",
    says: "start $name at $x, $y[ for $seconds s]",
    shape: { type: "apply-effect", name: "$name", at: ["$x", "$y"], seconds: "$seconds" },
    fields: (gm) => [...effect(gm, "spot"), ...spot(gm)],
  },
  effectObject: {
    label: "Start an effect at a trap or clue",
    says: "start $name at $object[ for $seconds s]",
    shape: { type: "apply-effect", name: "$name", object: "$object", seconds: "$seconds" },
    fields: (gm, cause) => [
      choice("object", "At", things(gm, cause, ["object", "secret door"]), { ...NEEDED, wide: true }),
      ...effect(gm, "spot"),
    ],
  },
  douse: {
    label: "Put out a creature’s light",
    says: "put out the light of $token",
    shape: { type: "end-effect", token: "$token" },
    fields: (gm, cause) => [creature(gm, cause)],
  },
  duration: {
    label: "Have something end by the clock",
    says: ({ seconds }) =>
      seconds == null ? "let [$condition on ]$thing last" : "end [$condition on ]$thing after $seconds s",
    shape: { type: "set-duration", thing: "$thing", condition: "$condition", seconds: "$seconds" },
    fields(gm, cause, { thing }) {
      const isCreature =
        thing === "{subject}" ? cause.subjects.includes("token") : thing === "{observer}" || tokenOf(gm.scene, thing);
      return [
        choice("thing", "Light, zone or creature", things(gm, cause, ["light", "zone", "token"]), {
          ...NEEDED,
          wide: true,
        }),
        ...(isCreature ? [choice("condition", "Its condition", gm.conditions, { blank: "Its light" })] : []),
        number("seconds", "Ends after (seconds)", { blank: "Never" }),
      ];
    },
  },
  conditions: {
    label: "Set conditions",
    says: "set the conditions of $token to $conditions",
    shape: { type: "put", tokens: [{ id: "$token", conditions: "$conditions" }] },
    start: { conditions: [] },
    fields: (gm, cause) => [creature(gm, cause), choices("conditions", "Its conditions become", gm.conditions)],
  },
  ambient: {
    label: "Change the ambient light",
    says: "make the ambient light $ambient",
    shape: { type: "set-scene", ambient: "$ambient" },
    fields: () => [choice("ambient", "To", ["bright", "dim", "dark"], NEEDED)],
  },
  transfer: {
    label: "Send to another scene",
    fires: () => "always",
    says: ({ to }, gm) => (hasMap(gm, to) ? "send $who to $to at $x, $y" : "send $who to $to"),
    shape: { type: "transfer", tokens: ["$who"], to: "$to", at: ["$x", "$y"], without_stats: "$without_stats" },
    start: { who: "{group}" },
    fields: (gm, cause, { to }) => [
      travellers(gm, cause),
      choice("to", "Scene", otherScenes(gm), NEEDED),
      ...landing(gm, to),
      toggle("without_stats", "Send them even if their stats mean nothing under that scene’s rules", {
        hint: WITHOUT_STATS,
      }),
    ],
  },
  stairs: {
    label: "Send by the stairs",
    fires: () => "always",
    says: "send $who by $stairs",
    shape: { type: "take-stairs", tokens: ["$who"], stairs: "$stairs" },
    start: { who: "{group}" },
    fields(gm, cause) {
      const joined = gm.scene.objects.filter(({ leads_to }) => otherScenes(gm).some(([id]) => id === leads_to?.scene));
      return [travellers(gm, cause), choice("stairs", "Stairs", byName(gm.scene, joined), NEEDED)];
    },
  },
  advance: {
    label: "Let time pass",
    says: "let $seconds s pass",
    shape: { type: "advance", seconds: "$seconds" },
    needs: (_, { event }) => !IN_TIME.includes(event),
    fields: () => [number("seconds", "Seconds", { required: true })],
  },
  clock: {
    label: "Start or stop the clock",
    says: ({ flag }) => (flag ? "start the clock" : "stop the clock"),
    shape: { type: "set-scene", running: "$flag" },
    fields: () => [either("The clock", "Runs", "Stops")],
  },
  pause: {
    label: "Pause or resume the game",
    says: ({ flag }) => (flag ? "pause the game" : "resume the game"),
    shape: { type: "set-scene", paused: "$flag" },
    start: { flag: true },
    fields: () => [either("The game", "Pauses", "Resumes")],
  },
  decide: {
    label: "Decide the held find",
    says: "decide the held find: $verdict",
    shape: { type: "decide", observer: "{observer}", subject: "{subject}", verdict: "$verdict" },
    needs: (_, { event }) => event === "detection-held",
    fields: () => [choice("verdict", "Verdict", ["reveal", "hint", "deny"], NEEDED)],
  },
  combat: {
    label: "Start combat",
    says: "start combat",
    shape: { type: "start-combat" },
    needs: (_, { event }) => event !== "combat-started",
  },
  custom: {
    label: "Send a named event",
    says: "send the event $name",
    shape: { type: "custom", name: "$name", public: "$public" },
    fields: () => [text("name", "Event name", { required: true }), toggle("public", "Players’ devices get it too")],
  },
  webhook: {
    label: "Post to a webhook",
    says: "post [$text ]to the webhook $to",
    shape: { type: "webhook", to: "$to", text: "$text" },
    fields: ({ about }) => [
      choice("to", "Target", asWritten((about?.webhooks ?? []).map(({ name }) => name)), NEEDED),
      text("text", "Words", { blank: "What happened" }),
    ],
  },
};

/** The form that would write this action, and its values. @param {Json} action */
export function recognise(action) {
  for (const [form, { shape }] of Object.entries(ACTION_FORMS)) {
    /** @type {Json} */
    const values = {};
    if (fits(shape, action, values)) return { form, values };
  }
  return undefined;
}
