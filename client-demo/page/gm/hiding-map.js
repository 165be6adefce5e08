/** Where can it hide? Shades the squares on screen by what the server says a creature would need there. */

import { Grid } from "../map/grid.js";
import { COLOURS } from "../map/pen.js";
import { keep, LatestAnswer } from "../store.js";
import { groupOf, memo, partyOf, titleOf, tokenOf } from "../things.js";
import { hint, iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { plainWords } from "../ui/faults.js";
import { choice, fields } from "../ui/fields.js";
import { icon } from "../ui/icons.js";

/** @import {HidingSquares} from "../../client/protocol.js" */
/** @import {Pen} from "../map/pen.js" */
/** @import {Point, Scene, Token} from "../types.js" */
/** @import {Child} from "../ui/dom.js" */
/** @import {IconName} from "../ui/icons.js" */
/** @import {GmState} from "./state.js" */
/** @typedef {{origin: Point, columns: number, rows: number, size: number}} SquareRange */
/** @typedef {HidingSquares & SquareRange} AreaAnswer */
/** @typedef {"safe" | "tested" | "exposed" | "felt" | "watched"} Kind A `watched` square is ruled out only by another group. */

const MOST_SQUARES = 10_000;
const LEGIBLE_PIXELS = 17;
/** From the safest to the most exposed. They darken as they go, so the order does not rest on hue. */
const SHADES = { safe: "#5fe0b8", easy: "#d3dc6b", hard: "#e58f45", exposed: "#8c2740", watched: "#5a68a8" };
/** The icon on each kind of square that has one. @type {Partial<Record<Kind, IconName>>} */
const MARKS = { exposed: "close", felt: "presence", watched: "eye" };

/** The groups that a token might hide from, the party's first. @param {Scene} scene @param {Token} token */
export function rivalsOf(scene, token) {
  const others = [...partyOf(scene), ...scene.tokens].filter((other) => !other.staged && !other.bystander);
  return [...new Set(others.map(groupOf))].filter((group) => group !== groupOf(token));
}

const kindsOf = memo((/** @type {AreaAnswer} */ { squares, felt = [], seen_by_others = [] }) => {
  /** @type {Kind[]} */
  const kinds = squares.map((square) => (typeof square === "number" ? "tested" : square));
  for (const i of felt) kinds[i] = "felt";
  for (const i of seen_by_others) kinds[i] = "watched";
  return kinds;
});

/** Totals are ranked against the others on the map, since each rule system has its own scale. */
const shadesOf = memo((/** @type {AreaAnswer} */ answer) => {
  const { kind, squares } = answer;
  const numbers = squares.filter((square) => typeof square === "number");
  const [least, most] = [Math.min(...numbers), Math.max(...numbers)];
  return squares.map((square, i) => {
    if (kindsOf(answer)[i] === "watched") return SHADES.watched;
    if (typeof square !== "number") return SHADES[square];
    return (kind === "odds" ? square >= 50 : square <= (least + most) / 2) ? SHADES.easy : SHADES.hard;
  });
});

const pictureOf = memo((/** @type {AreaAnswer} */ answer) => {
  const bytes = new Map(
    Object.values(SHADES).map((hex) => [hex, [1, 3, 5].map((i) => Number.parseInt(hex.slice(i, i + 2), 16))]),
  );
  const image = new ImageData(answer.columns, answer.rows);
  for (const [i, shade] of shadesOf(answer).entries()) {
    image.data.set(bytes.get(shade) ?? [], i * 4);
    image.data[i * 4 + 3] = shade === SHADES.safe ? 36 : shade === SHADES.easy || shade === SHADES.hard ? 185 : 120;
  }
  const canvas = new OffscreenCanvas(answer.columns, answer.rows);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
});

/** The square that holds a point, or -1. @param {SquareRange} range @param {Point} point */
function indexAt({ origin, columns, rows, size }, point) {
  const [column, row] = [0, 1].map((axis) => Math.floor((point[axis] - origin[axis]) / size));
  return column >= 0 && column < columns && row >= 0 && row < rows ? row * columns + column : -1;
}

/** What a square means, at more length than the legend has room for. @param {AreaAnswer} answer @param {number} index @param {string} group */
function explain(answer, index, group) {
  const number = answer.squares[index];
  return {
    safe: `${group} cannot notice it here.`,
    tested:
      answer.kind === "odds"
        ? `${group} misses it here ${number} times in 100.`
        : `Here it needs a Hide of ${number} or more.`,
    exposed: `No Hide keeps it from ${group} here.`,
    felt: `${group} feels it here through walls and rock, as by tremorsense.`,
    watched: `Someone outside ${group} would see it here, so Hide is refused. Ambush still works.`,
  }[kindsOf(answer)[index]];
}

export class HidingMapOverlay {
  /** @type {LatestAnswer<AreaAnswer>} */
  #answer = new LatestAnswer();
  /** The answer that the map's still layer shows. @type {AreaAnswer | undefined} */
  #drawn;
  /** The index of the square under the pointer. */
  #own = keep("scene", { pointedAt: -1 });

  /** @param {GmState} gm */
  constructor(gm) {
    this.gm = gm;
    const { element, camera } = gm.board;
    element.addEventListener("pointermove", ({ offsetX, offsetY }) => this.#pointAt(camera.toMap([offsetX, offsetY])));
    element.addEventListener("pointerleave", ({ relatedTarget }) => {
      // The explanation can make the card grow under the pointer, and would flicker if that took it away.
      if (!(relatedTarget instanceof Element && relatedTarget.closest(".hiding"))) this.#pointAt(undefined);
    });
  }

  /** @param {Point | undefined} point */
  #pointAt(point) {
    const answer = this.#answer.value;
    this.#own.pointedAt = answer && point ? indexAt(answer, point) : -1;
  }

  /** Keep the answer in step with the scene and the camera. */
  ask() {
    const { gm } = this;
    if (gm.hiding && !(gm.live && tokenOf(gm.scene, gm.hiding.token))) gm.hiding = undefined;
    const area = gm.hiding && !gm.viewAs && this.#area();
    if (area) {
      const question = { ...gm.hiding, ...area };
      this.#answer.to([gm.version, question], async () => ({
        ...area,
        ...(await gm.send("hiding-map", question)),
      }));
    } else this.#answer.clear();
    if (this.#drawn !== this.#answer.value) gm.board.redraw(true);
    this.#drawn = this.#answer.value;
  }

  /** The squares on screen, made bigger until there are few enough. @returns {SquareRange | undefined} */
  #area() {
    const { scene, board } = this.gm;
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
    const answer = this.#answer.value;
    if (!answer) return;
    const { origin, columns, rows, size, squares } = answer;
    pen.context.imageSmoothingEnabled = false;
    pen.feet.drawImage(pictureOf(answer), ...origin, columns * size, rows * size);
    const pixels = size * pen.camera.zoom;
    if (pixels < LEGIBLE_PIXELS) return;
    for (const [i, square] of squares.entries()) {
      /** @type {Point} */
      const at = [origin[0] + ((i % columns) + 0.5) * size, origin[1] + (Math.floor(i / columns) + 0.5) * size];
      const mark = MARKS[kindsOf(answer)[i]];
      if (mark) pen.icon(mark, at, Math.min(16, pixels / 2), `${COLOURS.text}b0`);
      else if (square !== "safe")
        pen.text(String(square), at, { size: Math.min(14, pixels / 2), colour: COLOURS.night });
    }
  }

  view() {
    const { gm } = this;
    const token = gm.hiding && !gm.viewAs && tokenOf(gm.scene, gm.hiding.token);
    if (!token) return null;
    const { value, error } = this.#answer;
    /** @param {{group: string} | undefined} patch */
    const set = (patch) => {
      gm.hiding = patch && { token: token.id, ...patch };
    };
    const groups = rivalsOf(gm.scene, token).map(
      (group) => /** @type {[string, string]} */ ([group, plainWords(titleOf(gm.scene, group))]),
    );
    /** @param {string} shade @param {Child} mark @param {string} meaning */
    const key = (shade, mark, meaning) => h("li", null, h("span.swatch", { class: shade }, mark), meaning);
    const odds = value?.kind === "odds";
    const legend = [
      key("safe", "", "Never noticed"),
      key("tested", odds ? "60" : "12", odds ? "Percent chance to go unnoticed" : "Needs this Hide total"),
      key("exposed", "×", "Always noticed"),
      value?.felt && key("exposed", icon("presence"), "Always felt, even through walls"),
      value?.seen_by_others &&
        key("watched", icon("eye"), "Others would see it, so it cannot Hide. Ambush still works"),
    ];
    const group = plainWords(titleOf(gm.scene, gm.hiding?.group ?? ""));
    const pointedAt = value && explain(value, this.#own.pointedAt, group);
    return h(
      "section.hiding.floating.stack",
      { "aria-label": "Hiding map", "aria-busy": !value },
      h(
        ".row",
        null,
        h("h4.grow", null, `Where can ${titleOf(gm.scene, token.id)} hide?`),
        iconButton("close", "Close the hiding map", () => set(undefined)),
      ),
      fields([choice("group", "From", groups, { required: true, wide: true })], gm.hiding, set),
      error ? hint(error) : h("ul", null, legend),
      hint("Alt-drag puts it on a square without walking it there."),
      pointedAt && hint(pointedAt),
    );
  }
}
