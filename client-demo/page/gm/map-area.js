/** The map and everything that floats over it. */

import { LatestAnswer } from "../store.js";
import { memo } from "../things.js";
import { button, empty, hint, iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { plainMessage } from "../ui/faults.js";
import { icon } from "../ui/icons.js";
import { showConnections } from "./dialogs/connections.js";
import { chooseMap } from "./dialogs/import.js";
import { deleteScene, newScene, otherScenes, sceneSettings } from "./dialogs/scene.js";
import { HidingMapOverlay } from "./hiding-map.js";
import { maplessButton } from "./mapless/open.js";
import { showRoster } from "./roster/dialog.js";
import { canPlaceParty } from "./roster/placing.js";
import { Clock, keepClearOfClock } from "./time/clock.js";
import { drawTimeLeft } from "./time/effects.js";
import { RoundsOverlay } from "./time/rounds.js";
import { SelectTool } from "./tools/select.js";
import { followPartyOnStairs } from "./tools/stairs.js";
import { buildTools } from "./tools/toolbox.js";
import { drawPins } from "./triggers/spot-picking.js";

/** @import {Viewed} from "../../client/protocol.js" */
/** @import {MapContent, Tool} from "../types.js" */
/** @import {GmState} from "./state.js" */

/** While looking through someone's eyes, the map only pans and zooms. @type {Tool} */
const PAN_ONLY = {};

const viewedContent = memo((/** @type {Viewed} */ { snapshot, outline: { visible, clear, explored, doors } }) => {
  /** @type {MapContent} */
  const content = { scene: snapshot, visible, clear, explored: [explored ?? []], doors: doors ?? [] };
  return content;
});

export class MapArea {
  /** @type {LatestAnswer<Viewed>} */
  #viewed = new LatestAnswer();
  /** @type {LatestAnswer<string>} */
  #rulesFault = new LatestAnswer();

  /** @param {GmState} gm */
  constructor(gm) {
    this.gm = gm;
    this.selectTool = new SelectTool(gm);
    this.buildTools = buildTools(gm);
    this.hiding = new HidingMapOverlay(gm);
    this.clock = new Clock(gm);
    this.rounds = new RoundsOverlay(gm);
    gm.board.usualTool = this.selectTool;
    gm.board.shading = (pen) => this.hiding.draw(pen);
    gm.board.marks = (pen) => {
      if (gm.viewAs || !gm.live) return;
      keepClearOfClock(pen);
      this.rounds.draw(pen);
      drawTimeLeft(pen, gm.scene);
      gm.highlight.draw(pen);
      drawPins(pen, gm);
    };
    followPartyOnStairs(gm);
    gm.board.moved = () => this.hiding.ask();
  }

  view() {
    const { gm } = this;
    this.#updateBoard();
    this.hiding.ask();
    if (!gm.live) {
      const content = gm.openError ? cannotOpen(gm) : gm.scenes?.length === 0 && welcome(gm);
      return h("main.map-area.bare", null, h(".above", null, gm.statusMessages()), content);
    }
    this.rounds.ask();
    const { tool } = gm.board;
    tool.update?.();
    const bar = tool.bar?.();
    const hasControls = !gm.viewAs && !gm.pickingSpot;
    const advice = tool.hint || (hasNoTokens(gm) && nobodyHere(gm));
    return h(
      "main.map-area",
      { class: tool !== this.selectTool && tool !== PAN_ONLY && "aiming" },
      hasControls && this.#toolbar(),
      gm.map(),
      h(
        ".above",
        null,
        this.#rulesBanner(),
        this.#viewAsBanner(),
        bar && h(".kinds.floating", null, bar),
        gm.statusMessages(),
      ),
      h(".aside", null, this.hiding.view(), this.selectTool.view()),
      h(".below", null, advice && h("p.advice.floating", null, advice), hasControls && this.clock.view()),
    );
  }

  /** Give the board the GM's sight, or that of whoever the GM is looking through. */
  #updateBoard() {
    const { gm } = this;
    const { live, viewAs, board } = gm;
    if (!live || !viewAs) {
      this.#viewed.clear();
      if (board.tool === PAN_ONLY) gm.use(this.selectTool);
      return board.show(live && { scene: live.snapshot, lightOutlines: live.shines });
    }
    if (board.tool !== PAN_ONLY) gm.use(PAN_ONLY);
    // It follows every tick, which `gm.version` does not.
    const viewed = this.#viewed.to([gm.version, live.seq, viewAs], () => gm.send("view-as", { tokens: viewAs.tokens }));
    if (viewed) board.show(viewedContent(viewed));
  }

  /** A scene whose rules are missing can be looked at, but refuses whatever needs them. */
  #rulesBanner() {
    const { gm } = this;
    const key = [gm.sceneId, gm.live?.epoch, gm.client.status, gm.scene.ruleset];
    const fault = this.#rulesFault.to(key, () =>
      gm.send("history", { limit: 1 }).then(
        () => "",
        (error) => (error.code === "unavailable" ? plainMessage(error.message) : ""),
      ),
    );
    if (!fault) return null;
    const choose = button(null, "Choose its rules", () => sceneSettings(gm));
    return h(".banner.floating.row", { role: "alert" }, icon("trap"), h("span.grow", null, fault), choose);
  }

  #viewAsBanner() {
    const { gm } = this;
    if (!gm.viewAs) return null;
    const back = () => {
      gm.viewAs = undefined;
    };
    const text = this.#viewed.error || `Viewing as ${gm.viewAs.name}`;
    return h(
      ".banner.floating.row",
      { role: "status" },
      icon("eye"),
      text,
      button(null, "Back to the GM’s view", back),
    );
  }

  #toolbar() {
    const { gm } = this;
    const select = { tool: this.selectTool, name: "Select", iconName: /** @type {const} */ ("pointer"), key: "v" };
    const buttons = [select, ...this.buildTools.map((tool) => ({ tool, ...tool.button }))].map(
      ({ tool, name, iconName, key }) => {
        const use = () => {
          gm.use(tool);
          gm.board.focus();
        };
        const tip = `${name} (${key.toUpperCase()})`;
        return iconButton(iconName, name, use, {
          "aria-pressed": gm.board.tool === tool,
          "aria-keyshortcuts": key,
          "data-tip": tip,
        });
      },
    );
    return h("nav.toolbar.floating", { "aria-label": "Tools" }, buttons);
  }
}

/** @param {GmState} gm */
const hasNoTokens = (gm) => !gm.scene.tokens.length;

/** @param {GmState} gm */
const nobodyHere = (gm) =>
  `Nobody is here yet. ${canPlaceParty(gm) ? "Place the party, or add" : "Add"} someone with the Creature tool.`;

/** @param {GmState} gm */
function cannotOpen(gm) {
  return empty(
    "trap",
    `${gm.sceneName()} cannot open`,
    h("p.hint", { role: "alert" }, plainMessage(gm.openError)),
    otherScenes(gm).length > 0 && hint("Your other scenes are in the menu at the top left."),
    button("trash", "Delete it…", () => deleteScene(gm)),
  );
}

/** @param {GmState} gm */
function welcome(gm) {
  return empty(
    "map",
    "Bring a map",
    hint("Drop a file anywhere on this page: a Universal VTT map, a Foundry scene or pack, or a plain picture."),
    h(
      ".row.wrap",
      null,
      button("upload", "Choose a file", () => chooseMap(gm), { class: "primary" }),
      button("plus", "Start blank", () => newScene(gm)),
      button("flag", "Add your heroes", () => showRoster(gm)),
      maplessButton(gm),
      button("bolt", "Connect Foundry", () => showConnections(gm)),
    ),
  );
}
