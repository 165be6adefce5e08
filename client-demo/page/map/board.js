/**
 * The map on screen. It has two canvases: what stands still is drawn only when it or the camera changes, so a drag
 * redraws no more than the tokens and the tool.
 */

import { refresh } from "../ui/refresh.js";
import { Camera } from "./camera.js";
import { drawFixtures } from "./fixtures.js";
import { listen } from "./gestures.js";
import { drawGround } from "./ground.js";
import { INK, Pen } from "./pen.js";
import { drawTokens } from "./tokens.js";

/** @import {Client} from "../../client/client.js" */
/** @import {Point, Sight, Tool} from "../types.js" */
/** @typedef {(pen: Pen) => void} Layer */

export class Board {
  element = document.createElement("div");
  camera = new Camera(() => {
    this.redraw(true);
    this.moved();
  });
  /** @type {Sight | undefined} */ sight;
  /** @type {Tool} */ tool = {};
  /** Where the keyboard is pointing. @type {Point | undefined} */ cursor;
  /** Drawn on the ground, under the walls. @type {Layer} */ shading = () => {};
  /** Drawn under the tokens. @type {Layer} */ marks = () => {};
  moved = () => {};
  /** What `fit` shows. @type {(sight: Sight) => [Point, Point]} */
  home = ({ scene }) => [
    [0, 0],
    [scene.width, scene.height],
  ];

  #still = new Pen(this.camera);
  #moving = new Pen(this.camera);
  #scratch = new Pen(this.camera);
  /** @type {unknown[]} */ #drawnFrom = [];
  /** @type {string | undefined} */ #fitted;
  /** @type {Map<string, ImageBitmap | undefined>} */ #pictures = new Map();
  #stale = true;
  #waiting = false;
  #client;

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
    const surface = this.#moving.canvas;
    Object.assign(surface, { tabIndex: 0, role: "application" });
    surface.ariaLabel = "Map. Arrow keys move, Enter acts, Shift and arrows pan, plus and minus zoom.";
    this.element.className = "board";
    this.element.append(this.#still.canvas, surface);
    listen(this, surface);
    new ResizeObserver(() => {
      const { clientWidth: width, clientHeight: height } = this.element;
      const shift = [(width - this.camera.width) / 2, (height - this.camera.height) / 2];
      Object.assign(this.camera, { width, height });
      this.camera.pan(shift[0] ?? 0, shift[1] ?? 0);
    }).observe(this.element);
    client.on("status", () => {
      for (const [asset, picture] of this.#pictures) if (!picture) this.#pictures.delete(asset);
    });
  }

  /** @param {Sight | undefined} sight */
  show(sight) {
    const { scene, shines, visible, clear } = sight ?? {};
    const { walls, lights, zones, objects, grid, ambient, image, width, height } = scene ?? {};
    const sources = [shines, visible, clear, walls, lights, zones, objects, grid, ambient, image, width, height];
    this.sight = sight;
    this.redraw(sources.some((source, i) => source !== this.#drawnFrom[i]));
    this.#drawnFrom = sources;
  }

  /** @param {boolean} [everything] The still layer too. */
  redraw(everything = false) {
    this.#stale ||= everything;
    if (this.#waiting) return;
    this.#waiting = true;
    requestAnimationFrame(() => this.#paint());
  }

  fit() {
    if (this.sight) this.camera.frame(...this.home(this.sight));
  }

  focus() {
    this.#moving.canvas.focus();
  }

  /** A stored picture, once it has loaded. @param {string | null} [asset] */
  #picture = (asset) => {
    if (!asset) return undefined;
    if (!this.#pictures.has(asset)) {
      this.#pictures.set(asset, undefined);
      const loaded = (/** @type {ImageBitmap} */ picture) => {
        this.#pictures.set(asset, picture);
        this.redraw(true);
      };
      // The map is usable without its art. It is asked for again on the next connection.
      this.#client.picture(asset).then(createImageBitmap).then(loaded, refresh);
    }
    return this.#pictures.get(asset);
  };

  #paint() {
    const { sight, cursor } = this;
    if (sight && this.camera.width && this.#fitted !== sight.scene.id) {
      this.#fitted = sight.scene.id;
      this.fit();
    }
    this.#waiting = false;
    if (this.#stale) {
      this.#stale = false;
      this.#still.clear();
      if (sight) {
        drawGround(this.#still, this.#scratch, sight, this.#picture(sight.scene.image?.asset));
        this.shading(this.#still);
        drawFixtures(this.#still, sight.scene);
      }
    }
    const pen = this.#moving;
    pen.clear();
    if (!sight) return;
    this.marks(pen);
    drawTokens(pen, sight.scene, this.#picture);
    this.tool.draw?.(pen);
    if (cursor) pen.badge("plus", cursor, 9, INK.text);
  }
}
