/** Asks the GM to point at something on the map, for a command that needs a target or a spot. */

import { Grid } from "../../map/grid.js";
import { pick } from "../../map/pick.js";

/** @import {Item, Point} from "../../types.js" */
/** @import {Desk} from "../desk.js" */

/** The tool stays in hand if `act` fails. @param {Desk} desk @param {string} prompt @param {(at: Point, item?: Item) => unknown} act */
export function aim(desk, prompt, act) {
  desk.use({
    hint: `${prompt} · Esc cancels`,
    async tap(point) {
      await act(new Grid(desk.scene.grid).centre(point), pick(desk.scene, point, desk.board.camera.zoom));
      desk.use(desk.pointer);
    },
  });
  // The map may not be back on the page, or a dialog gone from it, until the next frame.
  requestAnimationFrame(() => desk.board.focus());
}
