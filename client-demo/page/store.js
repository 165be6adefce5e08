/**
 * The page's one store. Views are functions of what it holds, and are drawn again, at most once a frame, when any of
 * that changes. It holds what the server has said (`connect`), the answers to queries (`LatestAnswer`), and the user's
 * own choices (`keep`). Each value has a life, after which it is as it began, so nothing is cleared by hand.
 */

import { CompanionError } from "../client/client.js";

/** @import {Client} from "../client/client.js" */

/**
 * How long a value lives: as long as the `page`; while the same `scene` is on show; or for this stretch of `play`,
 * which also ends when the scene's state moves under it, by undo, redo, reset or a fresh snapshot.
 * @typedef {"page" | "scene" | "play"} Life
 */

const OFFLINE = "You are offline. This shows again once the page reconnects.";

/** How many times each life has ended. A value that was written in an earlier age has lapsed. */
const ages = { page: 0, scene: 0, play: 0 };
/** @type {Set<() => void>} */
const views = new Set();
/** @type {Set<() => void>} */
const paintings = new Set();
let stale = false;
let waiting = false;
let sceneOnShow = "";
let online = true;
/** Counts the connections. Each asks its questions afresh. */
let connections = 0;

/** Call `draw` now and after every change, until the returned function is called. @param {() => void} draw */
export function keepCurrent(draw) {
  views.add(draw);
  draw();
  return () => views.delete(draw);
}

/** Wait until something is true of what the store holds. @param {() => unknown} holds */
export async function until(holds) {
  let stop = () => {};
  await new Promise((resolve) => {
    stop = keepCurrent(() => holds() && resolve(undefined));
  });
  stop();
}

/** Only for what changes in place, out of the store's sight, such as a plan under the pointer. */
export function redraw() {
  stale = true;
  askForFrame();
}

/** Call `paint` once, after the views: in this frame if they are being drawn, or else the next. @param {() => void} paint */
export function paintSoon(paint) {
  paintings.add(paint);
  askForFrame();
}

function askForFrame() {
  if (!waiting) requestAnimationFrame(drawFrame);
  waiting = true;
}

function drawFrame() {
  try {
    if (stale) {
      stale = false;
      for (const draw of views) draw();
    }
    const due = [...paintings];
    paintings.clear();
    for (const paint of due) paint();
  } finally {
    waiting = false;
    if (stale || paintings.size) askForFrame();
  }
}

/**
 * Put an object's fields in the store. Setting one redraws the page, and when its life ends it goes back to the value
 * that it has now. Replace a value, and never change it in place.
 * @template {object} T
 * @param {Life} life @param {T} object @param {...string} names Every field by default.
 * @returns {T}
 */
export function keep(life, object, ...names) {
  for (const name of names.length ? names : Object.keys(object)) {
    const first = Object(object)[name];
    let [value, age] = [first, ages[life]];
    const get = () => (age === ages[life] ? value : first);
    /** @param {unknown} next */
    const set = (next) => {
      if (next !== get()) redraw();
      [value, age] = [next, ages[life]];
    };
    Object.defineProperty(object, name, { get, set, enumerable: true });
  }
  return object;
}

/** @param {...Life} lives */
function end(...lives) {
  for (const life of lives) ages[life]++;
  redraw();
}

/** The id of the scene on show, or "" if there is none. */
export const onShow = {
  get id() {
    return sceneOnShow;
  },
  set id(id) {
    if (id !== sceneOnShow) end("scene", "play");
    sceneOnShow = id;
  },
};

/** Draw from a client's scenes. Call it before anything else listens, so that lives end first. @param {Client} client */
export function connect(client) {
  for (const name of /** @type {const} */ (["status", "scene", "scene-closed", "update", "outline"]))
    client.on(name, redraw);
  client.on("status", (status) => {
    online = status === "online";
    connections++;
  });
  client.on("scene", ({ id }) => id === sceneOnShow && end("play"));
  client.on("update", ({ id, snapshot }, events, before) => {
    const undone = events.some(({ type }) => type === "undone" || type === "log-changed");
    if (id === sceneOnShow && (undone || snapshot.resets !== before.resets)) end("play");
  });
}

/**
 * The server's answer to a question that keeps changing. One question is out at a time and only the newest waits,
 * so a fast pointer never builds a queue.
 * @template T
 */
export class LatestAnswer {
  /** @type {T | undefined} */ value;
  error = "";
  #asked = "";
  #answered = "";
  /** @type {Promise<void> | undefined} */ #working;
  #notBefore = 0;
  #generation = 0;
  #askedIn = 0;
  /** @type {(() => Promise<T>) | undefined} */ #next;
  #life;
  #pauseMs;
  #keptOffline;

  /**
   * While the page is offline, `error` says so and there is no `value`, unless it is `keptOffline`.
   * @param {Life} [life]
   * @param {{pauseMs?: number, keptOffline?: boolean}} [options] `pauseMs` is the least time between questions.
   */
  constructor(life = "scene", { pauseMs = 0, keptOffline = false } = {}) {
    this.#life = life;
    this.#pauseMs = pauseMs;
    this.#keptOffline = keptOffline;
    keep(life, this, "value", "error");
  }

  /** Whether `value` or `error` answers the newest question, rather than an earlier one. */
  get isCurrent() {
    return this.#answered === this.#asked;
  }

  /** The answer to the newest question, once it has come, for an action that waits on it. */
  async settled() {
    if (!online) throw new CompanionError("disconnected", "You are offline, so nothing was sent.");
    await this.#working;
    return this.value;
  }

  /** The latest answer, asking anew if `key` differs from last time. @param {unknown} key @param {() => Promise<T>} ask */
  to(key, ask) {
    const text = JSON.stringify([ages[this.#life], connections, key]);
    if (!online) {
      this.#asked = this.#answered = text;
      this.#next = undefined;
      this.error = OFFLINE;
      if (!this.#keptOffline) this.value = undefined;
    } else if (text !== this.#asked) {
      if (this.error === OFFLINE) this.error = "";
      this.#asked = text;
      this.#next = ask;
      this.#askedIn = this.#era;
      this.#working ??= this.#work();
    }
    return this.value;
  }

  /** Drop the answer, and any that is on its way. */
  clear() {
    this.#generation++;
    this.#asked = this.#answered = this.error = "";
    this.value = this.#next = undefined;
  }

  /** An answer that was asked for in an earlier era is dropped. Each part only grows. */
  get #era() {
    return this.#generation + ages[this.#life] + connections;
  }

  async #work() {
    while (this.#next) {
      const early = this.#notBefore - performance.now();
      if (early > 0) await new Promise((resolve) => setTimeout(resolve, early));
      const [ask, asked, era] = [this.#next, this.#asked, this.#askedIn];
      if (!ask) break;
      this.#next = undefined;
      if (era !== this.#era) break;
      this.#notBefore = performance.now() + this.#pauseMs;
      const outcome = await Promise.resolve()
        .then(ask)
        .then(
          (value) => ({ value, error: "" }),
          (error) => ({ value: this.#keptOffline ? this.value : undefined, error: error.message }),
        );
      if (era === this.#era) {
        Object.assign(this, outcome);
        this.#answered = asked;
      }
      redraw();
    }
    this.#working = undefined;
  }
}
