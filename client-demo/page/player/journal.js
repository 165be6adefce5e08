/** What a player has been told, and what follows from it: the whispers that are still up, and the ring on the map. */

import { isDetection } from "../../client/wording.js";
import { LOG_PAGE, Log } from "../log.js";
import { distance } from "../map/geometry.js";
import { saved } from "../saved.js";
import { keep } from "../store.js";
import { itemOf } from "../things.js";

/** @import {SceneEvent} from "../../client/protocol.js" */
/** @import {Scene} from "../types.js" */
/** @import {Line} from "../log.js" */
/** @import {PlayerState} from "./state.js" */

/** More whispers than a log can show at once. */
const MOST_PUT_AWAY = 2 * LOG_PAGE;

export class Journal {
  /** The keys of the whispers that were put away on this device, oldest first. @type {string[]} */ putAway;
  /** The key of the line that was newest when somebody last moved and nothing was found. */ walkedPast = "";
  #log;
  #savedAs;

  /** @param {PlayerState} player */
  constructor(player) {
    this.player = player;
    this.#log = new Log(player, player.seesAll ? "scene" : "page");
    this.#savedAs = JSON.stringify(["put away", player.client.welcome?.seat]);
    this.putAway = this.#saved();
    keep("page", this, "putAway", "walkedPast");
    player.client.on("update", (live, events) => {
      const moved = events.some(({ type }) => type === "token-moved") && !events.some(isDetection);
      if (moved && live === player.live) this.walkedPast = this.lines[0]?.key ?? "";
    });
  }

  /** Newest first. @returns {Line[]} */
  get lines() {
    const { seesAll, live } = this.player;
    if (seesAll && !live) return [];
    return this.#log.lines({ scene: seesAll ? live?.id : undefined, limit: LOG_PAGE }) ?? [];
  }

  /** Those that have not been put away, newest first. Nobody is there to put away a watcher's. */
  get whispers() {
    if (!this.player.plays) return [];
    return this.lines.filter(({ type, key }) => type === "whisper" && !this.putAway.includes(key));
  }

  /** @param {Line} whisper */
  dismiss({ key }) {
    this.putAway = [...new Set([...this.#saved(), ...this.putAway, key])].slice(-MOST_PUT_AWAY);
    saved.set(this.#savedAs, JSON.stringify(this.putAway));
  }

  /** The newest line, unless it is of another scene, or all that it tells of are finds that the seat no longer has. */
  get headline() {
    const [newest] = this.lines;
    const { live } = this.player;
    if (!live || newest?.scene !== live.id) return undefined;
    return newest.events.every((event) => isGone(live.snapshot, event)) ? undefined : newest;
  }

  /** The newest update's events, if it is of the scene on show and nobody has moved since, but for finds that have left. */
  get news() {
    const { lines, player } = this;
    const [newest] = lines;
    if (newest?.scene !== player.sceneId || newest.key === this.walkedPast) return [];
    const together = lines.filter(({ scene, update }) => scene === newest.scene && update === newest.update);
    return together.flatMap(({ events }) => events).filter((event) => isStillThere(player.scene, event));
  }

  /** @returns {string[]} */
  #saved() {
    return JSON.parse(saved.get(this.#savedAs) ?? "[]");
  }
}

/** Whether an event placed something that the snapshot no longer places. @param {Scene} scene @param {SceneEvent} event */
function isGone(scene, event) {
  if (!isDetection(event) || event.level === "aware") return false;
  const item = itemOf(scene, event.subject);
  return !item || (item.kind === "tokens" && item.thing.level === "aware");
}

/** @param {Scene} scene @param {SceneEvent} event */
function isStillThere(scene, event) {
  if (!isDetection(event) || !event.at) return true;
  if (isGone(scene, event)) return false;
  const { at, size = 5 } = Object(itemOf(scene, event.subject)?.thing);
  return !at || distance(at, event.at) <= size / 2;
}
