/** The map and everything that floats over it. */

import { button, empty, hint, iconButton, segments } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { Answer, refresh } from "../ui/refresh.js";
import { showConnections } from "./dialogs/connections.js";
import { chooseMap } from "./dialogs/import.js";
import { newScene } from "./dialogs/scene.js";
import { HidingMap } from "./hiding-map.js";
import { builders } from "./tools/builders.js";
import { Pointer } from "./tools/pointer.js";

/** @import {Viewed} from "../../client/protocol.js" */
/** @import {Tool} from "../types.js" */
/** @import {Desk} from "./desk.js" */

/** While looking through someone's eyes, the map only pans and zooms. @type {Tool} */
const LOOKING = {};

export class Stage {
  /** @type {Answer<Viewed>} */
  #viewed = new Answer();

  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
    this.pointer = new Pointer(desk);
    this.builders = builders(desk);
    this.hiding = new HidingMap(desk);
    desk.pointer = desk.board.tool = this.pointer;
    desk.board.shading = (pen) => this.hiding.draw(pen);
    desk.board.marks = (pen) => desk.eyes || desk.spotlight.draw(pen);
    desk.board.moved = () => this.hiding.ask();
  }

  view() {
    const { desk } = this;
    this.#aimBoard();
    this.hiding.ask();
    if (!desk.live)
      return h("main.stage.bare", null, h(".above", null, desk.news()), desk.scenes?.length === 0 && welcome(desk));
    const { tool } = desk.board;
    const builder = this.builders.find((each) => each === tool);
    /** @param {string} preset */
    const choose = (preset) => {
      if (builder) builder.preset = preset;
      refresh();
    };
    const kinds =
      builder &&
      segments(
        "Kind",
        Object.keys(builder.choices).map((name) => [name, name]),
        builder.preset,
        choose,
      );
    const advice = tool.hint || (isBare(desk) && "Nobody is here yet. Add someone with the Creature tool.");
    return h(
      "main.stage",
      { class: tool !== this.pointer && tool !== LOOKING && "aiming" },
      !desk.eyes && this.#rail(),
      desk.map(),
      h(".above", null, this.#banner(), kinds && h(".kinds.plate", null, kinds), desk.news()),
      h(".aside", null, this.hiding.card(), this.pointer.whatIf.card()),
      advice && h("p.advice.plate", null, advice),
    );
  }

  /** Give the board the GM's sight, or that of whoever the GM is looking through. */
  #aimBoard() {
    const { desk } = this;
    const { live, eyes, board } = desk;
    if (!live || !eyes) {
      this.#viewed.clear();
      if (board.tool === LOOKING) desk.use(this.pointer);
      return board.show(live && { scene: live.snapshot, shines: live.shines });
    }
    if (board.tool !== LOOKING) desk.use(LOOKING);
    const viewed = this.#viewed.to([desk.version, eyes], () => desk.send("view-as", { tokens: eyes.tokens }));
    if (viewed) board.show({ scene: viewed.snapshot, visible: viewed.outline.visible, clear: viewed.outline.clear });
  }

  #banner() {
    const { desk } = this;
    if (!desk.eyes) return null;
    const back = () => {
      desk.eyes = undefined;
      refresh();
    };
    const text = this.#viewed.error || `Viewing as ${desk.eyes.name}`;
    return h(".banner.plate.row", { role: "status" }, icon("eye"), text, button(null, "Back to the GM’s view", back));
  }

  #rail() {
    const { desk } = this;
    const select = { tool: this.pointer, name: "Select", sign: /** @type {const} */ ("pointer"), key: "v" };
    const buttons = [select, ...this.builders.map((tool) => ({ tool, ...tool.face }))].map(
      ({ tool, name, sign, key }) => {
        const use = () => {
          desk.use(tool);
          desk.board.focus();
        };
        const tip = `${name} (${key.toUpperCase()})`;
        return iconButton(sign, name, use, {
          "aria-pressed": desk.board.tool === tool,
          "aria-keyshortcuts": key,
          "data-tip": tip,
        });
      },
    );
    return h("nav.rail.plate", { "aria-label": "Tools" }, buttons);
  }
}

/** @param {Desk} desk */
const isBare = (desk) => !desk.scene.tokens.length;

/** @param {Desk} desk */
function welcome(desk) {
  return empty(
    "map",
    "Bring a map",
    hint("Drop a file anywhere on this page: a Universal VTT map, a Foundry scene or pack, or a plain picture."),
    h(
      ".row.wrap",
      null,
      button("upload", "Choose a file", () => chooseMap(desk), { class: "primary" }),
      button("plus", "Start blank", () => newScene(desk)),
      button("bolt", "Connect Foundry", () => showConnections(desk)),
    ),
  );
}
