/** The GM's screen: puts the parts together, and listens for shortcuts and dropped files. */

import { redraw } from "../store.js";
import { h } from "../ui/dom.js";
import { showingErrors } from "../ui/errors.js";
import { showHelp } from "./dialogs/help.js";
import { importFiles } from "./dialogs/import.js";
import { MapArea } from "./map-area.js";
import { MaplessScreen } from "./mapless/screen.js";
import { Sidebar } from "./panels/sidebar.js";
import { PartyStrip } from "./party/strip.js";
import { acceptPastes } from "./pasting.js";
import { deleteSelection, duplicateSelection } from "./selection.js";
import { GmState } from "./state.js";
import { topbar } from "./topbar.js";

/** @import {Client} from "../../client/client.js" */

/** @param {Client} client */
export function open(client) {
  const gm = new GmState(client);
  const mapArea = new MapArea(gm);
  const strip = new PartyStrip(gm);
  const sidebar = new Sidebar(gm, mapArea.clock);
  addEventListener("keydown", (event) => {
    const action = shortcut(gm, mapArea, event);
    if (!action) return;
    event.preventDefault();
    showingErrors({ x: innerWidth / 2, y: 64 }, action);
    redraw();
  });
  acceptDrops(gm);
  acceptPastes(gm);
  const mapless = new MaplessScreen(gm);
  return () =>
    gm.live?.snapshot.mapless
      ? h(".gm.mapless", null, topbar(gm), mapless.view(), sidebar.feedOnly())
      : h(".gm", null, topbar(gm), mapArea.view(), gm.live && [strip.view(), sidebar.view()]);
}

/** @param {GmState} gm @param {MapArea} mapArea @param {KeyboardEvent} event @returns {(() => unknown) | undefined} */
function shortcut(gm, mapArea, event) {
  const typing =
    event.target instanceof Element && event.target.matches("input:not([type=checkbox]), select, textarea");
  if (typing || event.altKey || !gm.live || document.querySelector("dialog[open], .menu:popover-open"))
    return undefined;
  const key = event.key.toLowerCase();
  if (gm.pickingSpot && key !== "escape") return undefined;
  if (event.ctrlKey || event.metaKey) {
    if (key === "y" || (key === "z" && event.shiftKey)) return () => gm.send("redo");
    if (key === "d" && gm.selected.length && !gm.viewAs) return () => event.repeat || duplicateSelection(gm);
    return key === "z" ? () => gm.send("undo") : undefined;
  }
  if (key === "escape") return () => backOut(gm);
  if (key === "?") return showHelp;
  if (gm.viewAs || gm.scene.mapless) return undefined;
  const isDelete = key === "delete" || key === "backspace";
  if (isDelete && gm.board.tool.erase) return () => gm.board.tool.erase?.();
  if (isDelete && gm.selected.length) return () => deleteSelection(gm);
  const tool = key === "v" ? gm.selectTool : mapArea.buildTools.find(({ button }) => button.key === key);
  if (!tool) return undefined;
  return () => {
    gm.use(tool);
    gm.board.focus();
  };
}

/** Escape leaves one thing at a time, innermost first. @param {GmState} gm */
function backOut(gm) {
  if (gm.board.tool.cancel?.()) return;
  if (gm.viewAs) gm.viewAs = undefined;
  else if (gm.board.tool !== gm.selectTool) gm.use(gm.selectTool);
  else if (gm.selected.length) gm.select([]);
  else gm.hiding = undefined;
}

/** @param {GmState} gm */
function acceptDrops(gm) {
  const { classList } = document.body;
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    classList.add("dropping");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || classList.remove("dropping"));
  addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (!files.length) return;
    event.preventDefault();
    classList.remove("dropping");
    if (gm.pickingSpot) return;
    const { left, top } = gm.board.element.getBoundingClientRect();
    const onMap = event.target instanceof HTMLCanvasElement;
    const at = onMap ? gm.board.camera.toMap([event.clientX - left, event.clientY - top]) : undefined;
    showingErrors(event, () => importFiles(gm, files, at));
  });
}
