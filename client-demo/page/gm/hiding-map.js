/** Where can it hide? Shades the squares on screen by what the server says a creature would need there. */

import { Grid } from "../map/grid.js";
import { INK } from "../map/pen.js";
import { groupOf, memo, partyOf, titleOf, tokenOf } from "../things.js";
import { hint, iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { choice, fields, plainWords } from "../ui/fields.js";
import { Answer, refresh } from "../ui/refresh.js";

/** @import {HidingSquares} from "../../client/protocol.js" */
/** @import {Pen} from "../map/pen.js" */
/** @import {Point, Scene, Token} from "../types.js" */
/** @import {Desk} from "./desk.js" */
/** @typedef {{origin: Point, columns: number, rows: number, size: number}} Area */
/** @typedef {HidingSquares & Area} Survey */

const MOST_SQUARES = 10_000;
const LEGIBLE_PIXELS = 17;
/** From the safest to the most exposed. They darken as they go, so the order does not rest on hue. */
const SHADES = { safe: "#5fe0b8", easy: "#d3dc6b", hard: "#e58f45", exposed: "#8c2740" };

/** The groups that a token might hide from, the party's first. @param {Scene} scene @param {Token} token */
export function rivalsOf(scene, token) {
  const others = [...partyOf(scene), ...scene.tokens].filter((other) => !other.staged && !other.bystander);
  return [...new Set(others.map(groupOf))].filter((group) => group !== groupOf(token));
}

/** Totals are ranked against the others on the map, since each rule system has its own scale. */
const shadesOf = memo((/** @type {Survey} */ { kind, squares }) => {
  const numbers = squares.filter((square) => typeof square === "number");
  const [least, most] = [Math.min(...numbers), Math.max(...numbers)];
  return squares.map((square) => {
    if (typeof square !== "number") return SHADES[square];
    return (kind === "odds" ? square >= 50 : square <= (least + most) / 2) ? SHADES.easy : SHADES.hard;
  });
});

const pictureOf = memo((/** @type {Survey} */ survey) => {
  const bytes = new Map(
    Object.values(SHADES).map((hex) => [hex, [1, 3, 5].map((i) => Number.parseInt(hex.slice(i, i + 2), 16))]),
  );
  const image = new ImageData(survey.columns, survey.rows);
  for (const [i, shade] of shadesOf(survey).entries()) {
    image.data.set(bytes.get(shade) ?? [], i * 4);
    image.data[i * 4 + 3] = shade === SHADES.safe ? 36 : shade === SHADES.exposed ? 120 : 185;
  }
  const canvas = new OffscreenCanvas(survey.columns, survey.rows);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
});

export class HidingMap {
  /** @type {Answer<Survey>} */
  #answer = new Answer(() => {
    this.desk.board.redraw(true);
    refresh();
  });

  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
  }

  /** Keep the answer in step with the scene and the camera. */
  ask() {
    const { desk } = this;
    if (desk.hiding && !(desk.live && tokenOf(desk.scene, desk.hiding.token))) desk.hiding = undefined;
    const area = desk.hiding && !desk.eyes && this.#area();
    if (area) {
      const question = { ...desk.hiding, ...area };
      this.#answer.to([desk.version, question], async () => ({
        ...area,
        ...(await desk.send("hiding-map", question)),
      }));
    } else {
      if (this.#answer.value) desk.board.redraw(true);
      this.#answer.clear();
    }
  }

  /** The squares on screen, made bigger until there are few enough. @returns {Area | undefined} */
  #area() {
    const { scene, board } = this.desk;
    const grid = new Grid(scene.grid);
    const [from, to] = board.camera.window(scene);
    if (from[0] >= to[0] || from[1] >= to[1]) return undefined;
    for (let size = grid.size; ; size *= 2) {
      const [x, y] = [0, 1].map(
        (axis) => grid.offset[axis] + Math.floor((from[axis] - grid.offset[axis]) / size) * size,
      );
      const [columns, rows] = [Math.ceil((to[0] - x) / size), Math.ceil((to[1] - y) / size)];
      if (columns * rows <= MOST_SQUARES) return { origin: [x, y], columns, rows, size };
    }
  }

  /** @param {Pen} pen */
  draw(pen) {
    const survey = this.#answer.value;
    if (!survey) return;
    const { origin, columns, rows, size, squares } = survey;
    pen.context.imageSmoothingEnabled = false;
    pen.feet.drawImage(pictureOf(survey), ...origin, columns * size, rows * size);
    const pixels = size * pen.camera.zoom;
    if (pixels < LEGIBLE_PIXELS) return;
    for (const [i, square] of squares.entries()) {
      /** @type {Point} */
      const at = [origin[0] + ((i % columns) + 0.5) * size, origin[1] + (Math.floor(i / columns) + 0.5) * size];
      if (square === "exposed") pen.sign("close", at, Math.min(16, pixels / 2), `${INK.text}b0`);
      else if (square !== "safe") pen.text(String(square), at, { size: Math.min(14, pixels / 2), colour: INK.night });
    }
  }

  card() {
    const { desk } = this;
    const token = desk.hiding && !desk.eyes && tokenOf(desk.scene, desk.hiding.token);
    if (!token) return null;
    const { value, error } = this.#answer;
    /** @param {{group: string} | undefined} patch */
    const set = (patch) => {
      desk.hiding = patch && { token: token.id, ...patch };
      refresh();
    };
    const groups = rivalsOf(desk.scene, token).map(
      (group) => /** @type {[string, string]} */ ([group, plainWords(titleOf(desk.scene, group))]),
    );
    /** @param {string} shade @param {string} mark @param {string} meaning */
    const key = (shade, mark, meaning) => h("li", null, h("span.swatch", { class: shade }, mark), meaning);
    const odds = value?.kind === "odds";
    const legend = [
      key("safe", "", "Never noticed"),
      key("tested", odds ? "60" : "12", odds ? "Percent chance to go unnoticed" : "Needs this Hide total"),
      key("exposed", "×", "Always noticed"),
    ];
    return h(
      "section.hiding.plate.stack",
      { "aria-label": "Hiding map", "aria-busy": !value },
      h(
        ".row",
        null,
        h("h4.grow", null, `Where can ${titleOf(desk.scene, token.id)} hide?`),
        iconButton("close", "Close the hiding map", () => set(undefined)),
      ),
      fields([choice("group", "From", groups, { required: true, wide: true })], desk.hiding, set),
      error ? hint(error) : h("ul", null, legend),
    );
  }
}
