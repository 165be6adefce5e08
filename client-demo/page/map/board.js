/**
 * The map on screen. It has two canvases: what stands still is drawn only when it or the camera changes, so a drag
 * redraws no more than the tokens and the tool.
 */

import { keep, paintSoon } from "../store.js";
import { TiledArt } from "./art.js";
import { Camera } from "./camera.js";
import { drawFixtures, drawRememberedDoors } from "./fixtures.js";
import { listen } from "./gestures.js";
import { isGliding } from "./glide.js";
import { drawGround } from "./ground.js";
import { COLOURS, Pen } from "./pen.js";
import { drawAlerts, drawNames, drawTokens } from "./tokens.js";

/** @import {Client} from "../../client/client.js" */
/** @import {Point, MapContent, Tool} from "../types.js" */
/** @typedef {(pen: Pen) => void} Layer */

export class Board {
  element = document.createElement("div");
  camera = new Camera(() => {
    this.redraw(true);
    this.moved();
  });
  /** @type {MapContent | undefined} */ content;
  /** The tool that the map returns to. @type {Tool} */ usualTool = {};
  /** One that has been taken up in its place. @type {Tool | undefined} */ chosenTool;
  /** Where the keyboard is pointing. @type {Point | undefined} */ cursor;
  /** Drawn on the ground, under the walls. @type {Layer} */ shading = () => {};
  /** Drawn under the tokens. @type {Layer} */ marks = () => {};
  moved = () => {};
  /** What `fit` shows. @type {(content: MapContent) => [Point, Point]} */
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
  /** The asset of the map's art that was last drawn whole. @type {string | undefined} */ #art;
  #stale = true;
  #waiting = false;
  #client;
  #tiles;

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
    this.#tiles = new TiledArt(client, this.camera, () => this.redraw(true));
    const surface = this.#moving.canvas;
    Object.assign(surface, { tabIndex: 0, role: "application" });
    surface.ariaLabel = "Map. Arrow keys move, Enter acts, Shift and arrows pan, plus and minus zoom.";
    this.element.className = "board";
    this.element.append(this.#still.canvas, surface);
    listen(this, surface);
    new ResizeObserver(() => this.#measure()).observe(this.element);
    client.on("status", () => {
      for (const [asset, picture] of this.#pictures) if (!picture) this.#pictures.delete(asset);
    });
    keep("scene", this, "chosenTool");
  }

  get tool() {
    return this.chosenTool ?? this.usualTool;
  }

  /** @param {MapContent | undefined} content */
  show(content) {
    const { scene, lightOutlines, visible, clear, explored, oldPlan, doors } = content ?? {};
    const { walls, lights, zones, objects, grid, ambient, image, width, height } = scene ?? {};
    const ground = [lightOutlines, visible, clear, explored, oldPlan, grid, ambient, image, width, height];
    const sources = [...ground, walls, doors, lights, zones, objects, scene?.effects, scene?.triggers];
    this.content = content;
    this.#tiles.follow(content);
    this.redraw(sources.some((source, i) => source !== this.#drawnFrom[i]));
    this.#drawnFrom = sources;
  }

  /** @param {boolean} [everything] The still layer too. */
  redraw(everything = false) {
    this.#stale ||= everything;
    if (this.#waiting) return;
    this.#waiting = true;
    paintSoon(() => this.#paint());
  }

  fit() {
    if (this.content) this.camera.frame(...this.home(this.content));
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
        if (!this.#pictures.has(asset)) return picture.close();
        this.#pictures.set(asset, picture);
        this.redraw(true);
      };
      // The map is usable without its art. It is asked for again on the next connection.
      this.#client
        .picture(asset)
        .then(createImageBitmap)
        .then(loaded, () => {});
    }
    return this.#pictures.get(asset);
  };

  /** One map's art can take hundreds of megabytes, so only the latest is kept. @param {string | null} [asset] */
  #wholeArt(asset) {
    if (this.#art && this.#art !== asset) {
      this.#pictures.get(this.#art)?.close();
      this.#pictures.delete(this.#art);
    }
    this.#art = asset ?? undefined;
    return this.#picture(asset);
  }

  #measure() {
    const { element, camera } = this;
    const { clientWidth: width, clientHeight: height } = element;
    if (!width || !height) return; // The map is hidden for now.
    if (width === camera.width && height === camera.height) return;
    // The style sheet places the controls, so it says how much room they take.
    const style = getComputedStyle(element);
    const [top, right, bottom, left] = ["top", "right", "bottom", "left"].map(
      (side) => Number.parseFloat(style.getPropertyValue(`scroll-padding-${side}`)) || 0,
    );
    camera.margins = { top, right, bottom, left };
    camera.resize(width, height);
  }

  #paint() {
    this.#measure(); // The views may just have changed its size.
    const { content, cursor } = this;
    if (content && this.camera.width && this.#fitted !== content.scene.id) {
      this.#fitted = content.scene.id;
      this.fit();
    }
    this.#waiting = false;
    if (this.#stale) {
      this.#stale = false;
      this.#still.clear();
      if (content) {
        const art = content.lightOutlines ? this.#wholeArt(content.scene.image?.asset) : this.#tiles;
        drawGround(this.#still, this.#scratch, content, art);
        this.shading(this.#still);
        drawRememberedDoors(this.#still, content.doors ?? []);
        drawFixtures(this.#still, content.scene);
      }
    }
    const pen = this.#moving;
    pen.clear();
    if (!content) return;
    this.marks(pen);
    drawTokens(pen, content.scene, this.#picture);
    this.tool.draw?.(pen);
    drawAlerts(pen, content.scene);
    drawNames(pen, content.scene, this.#still.taken);
    if (cursor) pen.badge("plus", cursor, 9, COLOURS.text);
    if (isGliding()) this.redraw();
  }
}
