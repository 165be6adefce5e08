/** Starting points for new things and for noises. Light radii are those of the 5e System Reference Document. */

/** @import {Json} from "../types.js" */

/** @typedef {Record<string, Json>} Presets */

/** @type {Presets} */
export const LIGHTS = {
  Torch: { bright: 20, dim: 40 },
  Candle: { bright: 5, dim: 10 },
  Lamp: { bright: 15, dim: 45 },
  Lantern: { bright: 30, dim: 60 },
  Bullseye: { bright: 60, dim: 120, angle: 53 },
  Daylight: { bright: 60, dim: 120, daylight: true },
  Darkness: { bright: 15, dim: 15, darkness: true },
};

/** @type {Presets} */
export const WALLS = {
  Wall: {},
  Window: { sight: "open", light: "open" },
  Curtain: { sound: "open", move: "open" },
  Terrain: { sight: "limited", light: "limited", sound: "open" },
  Railing: { sight: "open", light: "open", sound: "open" },
};

/** @type {Presets} */
export const DOORS = {
  Door: { door: "closed" },
  Locked: { door: "locked" },
  Secret: { door: "closed", secret: true, concealment: 15 },
};

/** @type {Presets} */
export const ZONES = {
  Area: {},
  Mist: { obscures: "light" },
  Fog: { obscures: "heavy" },
  Cover: { cover: "three-quarters" },
  Silence: { silence: true },
  Shade: { ambient: "dark" },
};

/** @type {Presets} */
export const OBJECTS = {
  Trap: { kind: "trap", label: "A trap", concealment: 12, known_to_locals: true },
  Clue: { kind: "clue", label: "A clue", concealment: 12 },
};

/** @type {Presets} */
export const ALARMS = {
  Tripwire: { name: "Tripwire" },
  Area: { name: "Alarm", area: true },
};

/** @type {Presets} */
export const CREATURES = {
  Foe: { group: "foes" },
  Hero: { group: "party" },
  Bystander: { group: "bystanders", bystander: true },
};

/** @type {Presets} */
export const NOISES = {
  Whisper: { kind: "whisper", range: 10 },
  Talk: { kind: "speech", range: 60 },
  Shout: { kind: "speech", range: 120 },
  Crash: { kind: "sound", range: 300 },
};

/** Which preset `thing` matches in every field that some preset sets. @param {Presets} presets @param {Json | null | undefined} thing */
export function presetOf(presets, thing) {
  const keys = Object.values(presets).flatMap(Object.keys);
  return Object.keys(presets).find((name) => keys.every((key) => presets[name][key] === thing?.[key]));
}

/** A patch that applies one preset and clears what the others set. @param {Presets} presets @param {string} name */
export function patchFor(presets, name) {
  const cleared = Object.values(presets)
    .flatMap(Object.keys)
    .map((key) => [key, null]);
  return { ...Object.fromEntries(cleared), ...presets[name] };
}
