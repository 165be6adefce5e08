/** A player's or a watcher's state: which token is in hand, what has been told, and the ground remembered. */

import { describe } from "../../client/wording.js";
import { Memory } from "../map/memory.js";
import { bounds } from "../map/plane.js";
import { newestFirst } from "../outcomes.js";
import { Table } from "../table.js";
import { isPlaced } from "../things.js";
import { guard } from "../ui/complaints.js";
import { refresh } from "../ui/refresh.js";
import { Hand } from "./hand.js";

/** @import {Client, LiveScene} from "../../client/client.js" */
/** @import {Sight} from "../types.js" */

const JOURNAL_LINES = 50;
/** How far around a token the map first shows, in feet. */
const SURROUNDINGS = 32;

export class Seat extends Table {
  tokenId = "";
  hand = new Hand(this);
  /** @type {Map<string, Memory>} */
  #memories = new Map();

  /** @param {Client} client */
  constructor(client) {
    super(client);
    // Phones reload tabs unasked, and the server does not send a whisper twice.
    const saved = `journal ${client.welcome?.seat}`;
    /** Newest first. @type {{key: string, type: string, text: string}[]} */
    this.journal = JSON.parse(sessionStorage.getItem(saved) ?? "[]");
    this.plays = client.welcome?.role === "player";
    if (this.plays) this.board.tool = this.hand;
    this.board.marks = (pen) => this.spotlight.draw(pen);
    const whole = this.board.home;
    this.board.home = (sight) => {
      if (!this.token) return whole(sight);
      const [x, y] = this.token.at;
      return bounds([
        [x - SURROUNDINGS, y - SURROUNDINGS],
        [x + SURROUNDINGS, y + SURROUNDINGS],
      ]);
    };
    client.on("outline", (live) => live.visible && this.#memory(live).add(live.visible));
    client.on("update", (live, events) => {
      const lines = newestFirst(describe(events, live.snapshot)).map(({ type, text, events: [event] }, i) => ({
        key: `${live.epoch} ${live.seq} ${i}`,
        type,
        text: event.type === "whisper" ? event.text : text,
      }));
      this.journal = [...lines, ...this.journal].slice(0, JOURNAL_LINES);
      if (lines.length) sessionStorage.setItem(saved, JSON.stringify(this.journal));
      const moved = events.some((event) => event.type === "token-moved" && event.token === this.token?.id);
      if (!moved || live !== this.live || !this.token) return;
      this.hand.cancel();
      this.board.camera.reveal(this.token.at);
    });
    guard(document.body, () => client.follow(undefined, { outlines: true }));
  }

  /** The seat's tokens, in every scene. */
  get held() {
    return [...this.client.scenes.values()].flatMap(({ id, snapshot }) =>
      snapshot.tokens.filter(isPlaced).flatMap((token) => (token.mine ? { scene: id, token } : [])),
    );
  }

  get token() {
    return this.held.find(({ scene, token }) => scene === this.sceneId && token.id === this.tokenId)?.token;
  }

  /** @param {string} scene @param {string} token */
  choose(scene, token) {
    if (scene !== this.sceneId) this.spotlight.shine([]);
    this.sceneId = scene;
    this.tokenId = token;
    this.hand.cancel();
    if (this.token) this.board.camera.reveal(this.token.at);
    refresh();
  }

  /** Follow the token in hand to another scene, or take up another if it is gone. */
  settle() {
    if (this.token) return;
    const { held } = this;
    const next = held.find(({ token }) => token.id === this.tokenId) ?? held[0];
    if (next) this.choose(next.scene, next.token.id);
    else if (!this.live) this.sceneId = [...this.client.scenes.keys()][0] ?? "";
  }

  /** @returns {Sight | undefined} */
  get sight() {
    const { live } = this;
    if (!live) return undefined;
    const { snapshot: scene, shines, visible, clear } = live;
    return this.client.welcome?.all ? { scene, shines } : { scene, visible, clear, memory: this.#memory(live) };
  }

  /** @param {LiveScene} live */
  #memory({ snapshot }) {
    const seat = this.client.welcome?.seat ?? "";
    const name = Memory.nameFor(seat, snapshot);
    const memory = this.#memories.get(name) ?? new Memory(seat, snapshot, () => this.board.redraw(true));
    this.#memories.set(name, memory);
    return memory;
  }
}
