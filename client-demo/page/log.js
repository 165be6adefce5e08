/** What this seat has been told, as the server has stored it. The page adds no line of its own, and removes none. */

import { describe } from "../client/wording.js";
import { LatestAnswer } from "./store.js";

/** @import {LogLine, SceneEvent} from "../client/protocol.js" */
/** @import {Sentence} from "../client/wording.js" */
/** @import {PageState} from "./state.js" */
/** @import {Life} from "./store.js" */
/** @typedef {Sentence & {key: string, scene: string, update: number, time: number}} Line `time` is in Unix seconds. */
/** @typedef {{scene?: string, party?: boolean, limit: number}} Question */

/** The most lines that the server gives at once. */
export const LOG_PAGE = 200;

export class Log {
  /** @type {LatestAnswer<Line[]>} */ #answer;
  /** Counts the times that the stored log may have changed. */ #changes = 0;
  #page;

  /** @param {PageState} page @param {Life} life */
  constructor(page, life) {
    this.#page = page;
    this.#answer = new LatestAnswer(life, { keptOffline: true });
    page.client.on("scene", () => this.#changes++);
    page.client.on("scene-closed", () => this.#changes++);
    page.client.on("update", (_, events) => {
      if (describe(events).length || events.some(({ type }) => type === "log-changed")) this.#changes++;
    });
  }

  /** Why the lines may be out of date. */
  get error() {
    return this.#answer.error;
  }

  /** Newest first. Unknown until the first answer. @param {Question} question */
  lines(question) {
    return this.#answer.to([this.#changes, question], () => this.#read(question));
  }

  /** @param {Question} question */
  async #read({ limit, ...which }) {
    /** @type {LogLine[]} */
    const lines = [];
    while (lines.length < limit) {
      const asked = Math.min(LOG_PAGE, limit - lines.length);
      const page = await this.#page.call("log", { ...which, limit: asked, before: lines.at(-1)?.number });
      lines.push(...page.lines);
      if (page.lines.length < asked) break;
    }
    /** @type {Map<string, Line[]>} */
    const updates = new Map();
    for (const line of lines.map(lineFrom)) {
      const update = `${line.update} ${line.scene}`;
      updates.set(update, [line, ...(updates.get(update) ?? [])]);
    }
    return [...updates.values()].flatMap(newestFirst);
  }
}

/** @param {LogLine} line @returns {Line} */
function lineFrom({ scene, number, update, time, text, why = [], events: stored }) {
  const events = /** @type {SceneEvent[]} */ (stored);
  return { key: `${scene} ${number} ${time}`, type: events[0].type, scene, update, time, text, why, events };
}

/**
 * One update's sentences, newest first, except that an alert to allies stays under its find.
 * Nothing goes under a trigger that fired before it.
 * @template {Sentence} T @param {T[]} sentences
 */
export function newestFirst(sentences) {
  /** The sentences before the first firing, and then each firing with those after it. @type {T[][]} */
  const parts = [[]];
  for (const sentence of sentences) {
    if (sentence.type === "trigger-fired") parts.unshift([]);
    parts[0].unshift(sentence);
  }
  /** @param {Sentence} sentence */
  const rank = ({ type }) => ["presence-sensed", "trigger-fired"].indexOf(type);
  return parts.flatMap((part) => part.sort((a, b) => rank(a) - rank(b)));
}
