/** Turns the mouse, fingers and keys into panning, zooming and calls on the board's tool. */

import { keep, redraw } from "../store.js";
import { showingErrors } from "../ui/errors.js";
import { isSecondPress, spendPress } from "../ui/presses.js";
import { distance, middle } from "./geometry.js";
import { Grid } from "./grid.js";

/** @import {Board} from "./board.js" */
/** @import {Drag, Point, Tool} from "../types.js" */

/** How far a press may stray and still be a tap. */
const TAP_PIXELS = { mouse: 5, finger: 10 };
const LONG_PRESS_MS = 500;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {Board} board @param {HTMLElement} surface */
export function listen(board, surface) {
  const { camera } = board;
  /** @type {Map<number, Point>} */
  const fingers = new Map();
  /** @type {{from: Point, moved: boolean, drag?: Drag, button: number} | undefined} */
  let press;
  /** The tap that a second press would make a double. @type {{tool: Tool, point: Point} | undefined} */
  let firstTap;
  /** A drag ends when the scene moves under it, as on undo. */
  const own = keep("play", { pressed: false });
  /** Any press ends when another scene is shown, even so quickly that the map never leaves the page. */
  const here = keep("scene", { pressed: false });
  const isStale = () => press && !(press.drag ? own : here).pressed;

  /** @param {MouseEvent} event @returns {Point} */
  const pixelOf = (event) => {
    const { left, top } = surface.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  /** Run a tool's action, showing a refusal at the spot. @param {Point} point @param {() => unknown} action */
  const act = (point, action) => {
    const { left, top } = surface.getBoundingClientRect();
    const [x, y] = camera.toScreen(point);
    showingErrors({ x: left + x, y: top + y }, action).then(redraw);
    redraw();
  };
  const abandon = () => {
    if (press?.drag) board.tool.cancel?.();
    press = undefined;
    redraw();
  };
  /** A press that is held still stands for a right click, if the tool has a use for one. */
  const hold = () => {
    if (isStale()) abandon();
    if (press?.button !== 0 || press.moved || !board.tool.inspect) return;
    const point = camera.toMap(press.from);
    press = undefined;
    spendPress();
    act(point, () => board.tool.inspect?.(point));
  };

  surface.onpointerdown = (event) => {
    const from = pixelOf(event);
    fingers.set(event.pointerId, from);
    surface.setPointerCapture(event.pointerId);
    board.cursor = undefined;
    if (fingers.size > 1) return abandon();
    const { button } = event;
    press = { from, moved: false, button, drag: button ? undefined : board.tool.grab?.(camera.toMap(from), event) };
    own.pressed = here.pressed = true;
    const begun = press;
    if (event.pointerType !== "mouse") setTimeout(() => press === begun && hold(), LONG_PRESS_MS);
  };

  surface.onpointermove = (event) => {
    if (isStale()) abandon();
    const pixel = pixelOf(event);
    const last = fingers.get(event.pointerId);
    if (!last) return board.tool.hover?.(camera.toMap(pixel), event);
    const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      camera.pan((pixel[0] - last[0]) / 2, (pixel[1] - last[1]) / 2);
      camera.zoomBy(distance(pixel, other) / (distance(last, other) || 1), middle(pixel, other));
    } else if (press) {
      press.moved ||= distance(pixel, press.from) > TAP_PIXELS[event.pointerType === "mouse" ? "mouse" : "finger"];
      if (!press.moved) return;
      if (press.drag) press.drag.move(camera.toMap(pixel), event);
      else camera.pan(pixel[0] - last[0], pixel[1] - last[1]);
      board.redraw();
    }
    fingers.set(event.pointerId, pixel);
  };

  surface.onpointerup = (event) => {
    fingers.delete(event.pointerId);
    if (isStale()) abandon();
    if (!press) return;
    const { moved, drag, button } = press;
    const point = camera.toMap(pixelOf(event));
    const [{ tool }, first] = [board, firstTap];
    press = firstTap = undefined;
    if (moved) act(point, () => drag?.drop());
    else if (isSecondPress()) {
      if (first?.tool === tool) act(point, () => tool.doubleTap?.(first.point));
    } else if (button === 2) act(point, () => tool.inspect?.(point));
    else if (button === 0) {
      firstTap = { tool, point };
      act(point, () => tool.tap?.(point, event));
    }
  };

  surface.onpointerleave = (event) => board.tool.hover?.(undefined, event);

  // The map leaves the page while a scene opens, so a press that began on it may end anywhere.
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"]))
    addEventListener(type, ({ pointerId }) => fingers.delete(pointerId) && abandon());

  // Android sends this for a long press, and a Mac for a click with Ctrl. iOS never does.
  surface.oncontextmenu = (event) => {
    event.preventDefault();
    hold();
  };

  surface.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    // A pinch on a trackpad comes as a wheel with Ctrl, in much smaller steps.
    camera.zoomBy(Math.exp(-Math.max(-30, Math.min(30, pixels)) * (event.ctrlKey ? 0.01 : 0.005)), pixelOf(event));
  };

  surface.onkeydown = (event) => {
    const { tool, content } = board;
    const way = ARROWS[event.key];
    if (!content || event.ctrlKey || event.metaKey) return;
    const grid = new Grid(content.scene.grid);
    const cursor = board.cursor ?? grid.centre(camera.centre);
    if (way && event.shiftKey) camera.pan(-way[0] * 80, -way[1] * 80);
    else if (way) {
      const led = tool.step?.(way);
      const stride = board.cursor ? grid.size / 2 : 0;
      board.cursor = led ? undefined : [cursor[0] + way[0] * stride, cursor[1] + way[1] * stride];
      if (board.cursor) tool.hover?.(board.cursor, event);
      camera.reveal(led ?? board.cursor ?? cursor);
    } else if (event.key === "Enter" && tool.confirm) act(cursor, tool.confirm);
    else if (event.key === "Enter" || event.key === " ") {
      if (board.cursor) act(cursor, () => tool.tap?.(cursor, event));
    } else if (event.key === "Escape" && press) {
      abandon();
      event.stopPropagation();
    } else if (event.key === "+" || event.key === "=") camera.zoomBy(1.25);
    else if (event.key === "-") camera.zoomBy(0.8);
    else if (event.key === "0") board.fit();
    else return;
    event.preventDefault();
    redraw();
  };

  // A double click that began elsewhere, such as on a menu over the map, is no double on the map.
  addEventListener("pointerdown", ({ target }) => {
    if (target !== surface) firstTap = undefined;
  });

  surface.onblur = () => {
    board.cursor = undefined;
    board.redraw();
  };
}
