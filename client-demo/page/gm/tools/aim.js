/** Asks the GM to point at something on the map, for a command that needs a target or a spot. */

import { rounded } from "../../map/geometry.js";
import { Grid } from "../../map/grid.js";
import { pick } from "../../map/pick.js";
import { unlessBusy } from "../../ui/unless-busy.js";

/** @import {Item, Point, Tool} from "../../types.js" */
/** @import {GmState} from "../state.js" */

/**
 * Take up a tool that gives `act` the middle of the cell that is clicked, or with Shift the very point.
 * After that come the thing that is there, and the point as it was clicked.
 * The tool stays active if `act` fails, and `act` may choose the next.
 * @param {GmState} gm @param {string} prompt @param {(at: Point, item: Item | undefined, point: Point) => unknown} act @param {Tool["bar"]} [bar]
 */
export function aim(gm, prompt, act, bar) {
  /** @type {Tool} */
  const tool = {
    hint: matchMedia("(pointer: coarse)").matches ? prompt.replace(/^Click/, "Tap") : `${prompt} · Esc cancels`,
    bar,
    tap: unlessBusy(async (point, keys) => {
      const at = keys.shiftKey ? rounded(...point) : new Grid(gm.scene.grid).centre(point);
      await act(at, pick(gm.scene, point, gm.board.camera.zoom), point);
      if (gm.board.tool === tool) gm.use(gm.selectTool);
    }),
  };
  gm.pointWith(tool);
  // The map may not be back on the page, or a dialog gone from it, until the next frame.
  requestAnimationFrame(() => gm.board.focus());
  return tool;
}
