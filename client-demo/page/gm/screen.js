/** The GM's screen: puts the parts together, and listens for shortcuts and dropped files. */

import { guard } from "../ui/complaints.js";
import { h } from "../ui/dom.js";
import { refresh } from "../ui/refresh.js";
import { Desk } from "./desk.js";
import { showHelp } from "./dialogs/help.js";
import { importFile } from "./dialogs/import.js";
import { Sidebar } from "./panels/sidebar.js";
import { partyStrip } from "./party.js";
import { Stage } from "./stage.js";
import { topbar } from "./topbar.js";

/** @import {Client} from "../../client/client.js" */

/** @param {Client} client */
export function open(client) {
  const desk = new Desk(client);
  const stage = new Stage(desk);
  const sidebar = new Sidebar(desk);
  addEventListener("keydown", (event) => {
    const action = shortcut(desk, stage, event);
    if (!action) return;
    event.preventDefault();
    guard({ x: innerWidth / 2, y: 64 }, action);
    refresh();
  });
  acceptDrops(desk);
  return () => h(".gm", null, topbar(desk), stage.view(), desk.live && [partyStrip(desk), sidebar.view()]);
}

/** @param {Desk} desk @param {Stage} stage @param {KeyboardEvent} event @returns {(() => unknown) | undefined} */
function shortcut(desk, stage, event) {
  const typing =
    event.target instanceof Element && event.target.matches("input:not([type=checkbox]), select, textarea");
  if (typing || event.altKey || !desk.live || document.querySelector("dialog[open], .menu:popover-open"))
    return undefined;
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey) {
    if (key === "y" || (key === "z" && event.shiftKey)) return () => desk.send("redo");
    return key === "z" ? () => desk.send("undo") : undefined;
  }
  if (key === "escape") return () => backOut(desk);
  if (key === "?") return showHelp;
  if (desk.eyes) return undefined;
  if ((key === "delete" || key === "backspace") && desk.selected.length) return () => desk.removeSelected();
  const tool = key === "v" ? desk.pointer : stage.builders.find(({ face }) => face.key === key);
  if (!tool) return undefined;
  return () => {
    desk.use(tool);
    desk.board.focus();
  };
}

/** Escape leaves one thing at a time, innermost first. @param {Desk} desk */
function backOut(desk) {
  if (desk.board.tool.cancel?.()) return;
  if (desk.eyes) desk.eyes = undefined;
  else if (desk.board.tool !== desk.pointer) desk.use(desk.pointer);
  else if (desk.selected.length) desk.select([]);
  else desk.hiding = undefined;
}

/** @param {Desk} desk */
function acceptDrops(desk) {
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
    const { left, top } = desk.board.element.getBoundingClientRect();
    const onMap = event.target instanceof HTMLCanvasElement;
    const at = onMap ? desk.board.camera.toMap([event.clientX - left, event.clientY - top]) : undefined;
    for (const file of files) guard(event, () => importFile(desk, file, at));
  });
}
