/** Bringing in a map, a pack of scenes, a plain picture or an actor. */

import { Grid } from "../../map/grid.js";
import { pick } from "../../map/pick.js";
import { titleOf } from "../../things.js";
import { button, chooseFile, hint, notice } from "../../ui/controls.js";
import { openDialog, openForm } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { number } from "../../ui/fields.js";
import { refresh } from "../../ui/refresh.js";
import { CREATURES } from "../presets.js";
import { account, adopt, newCreature } from "./creature.js";

/** @import {Json, Point} from "../../types.js" */
/** @import {Child} from "../../ui/dom.js" */
/** @import {Desk} from "../desk.js" */

export const PICTURES = "image/png,image/jpeg,image/webp";
const USUAL_PIXELS_PER_SQUARE = [140, 100, 70];

/** @param {Desk} desk */
export async function chooseMap(desk) {
  const file = await chooseFile("");
  if (file) await importFile(desk, file);
}

/** @param {Desk} desk @param {File} file @param {Point} [at] Where on the map it was dropped. */
export async function importFile(desk, file, at) {
  const under = at && desk.live && pick(desk.scene, at, desk.board.camera.zoom);
  const token = under && under.kind === "tokens" ? under.thing.id : undefined;
  if (!PICTURES.split(",").includes(file.type)) return send(desk, file, {}, at, token);
  if (token) return desk.put("tokens", token, { image: (await desk.client.upload(file, "store-picture")).asset });
  const { width, height } = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} is not a picture that can be read.`);
  });
  const pixels = USUAL_PIXELS_PER_SQUARE.find((size) => width % size === 0 && height % size === 0) ?? 70;
  /** @param {Json} values */
  const feet = ({ squares, side = 5 }) => squares * side;
  openForm({
    title: "Set the scale",
    intro: `${file.name} is ${width} × ${height} pixels. Count the squares along its top edge.`,
    verb: "Import",
    values: { squares: Math.max(1, Math.round(width / pixels)) },
    fields: [
      number("squares", "Squares across", { required: true }),
      number("side", "Feet to a square", { fallback: 5 }),
    ],
    extra: (values) =>
      values.squares > 0 &&
      hint(`The map will be ${feet(values)} × ${Math.round((feet(values) * height) / width)} ft.`),
    act: async (values) => void send(desk, file, { width: feet(values), side: values.side }),
  });
}

/** Upload with a progress bar, then give the account. @param {Desk} desk @param {File} file @param {{width?: number, side?: number}} scale @param {Point} [at] @param {string} [token] */
async function send(desk, file, { width, side }, at, token) {
  let share = 0;
  /** @type {Child} */
  let outcome;
  const dismiss = openDialog(`Import ${file.name}`, (close) => {
    if (outcome) return [outcome, h("footer", null, button(null, "Done", close, { class: "primary" }))];
    return [
      h("progress", { "aria-label": "Sent", ...(share < 1 && { value: share }), key: share < 1 }),
      hint(share < 1 ? "Sending…" : "Reading…"),
    ];
  });
  /** @param {number} sent @param {number} total */
  const progress = (sent, total) => {
    share = total ? sent / total : 1;
    refresh();
  };
  try {
    let brought = await desk.client.upload(file, "import-file", { filename: file.name, width }, progress);
    // Only now is it known to be an actor, whose stats must suit this scene's rules. Reading one changes nothing.
    if (brought.token && desk.live) {
      brought = await desk.client.upload(file, "import-file", { filename: file.name, ruleset: desk.system?.name });
    }
    const [scene] = brought.scenes;
    if (scene) {
      if (side) await desk.call("set-scene", { scene, grid: { size: side } });
      await desk.open(scene);
      await desk.survey();
    }
    const { token: figures, account: lines } = brought;
    if (!figures) outcome = account(lines);
    else if (!desk.live) throw new Error("That is an actor. Bring in a map first, then drop the actor on it.");
    else if (token) {
      await adopt(desk, token, figures);
      desk.select([token]);
      outcome = account([`${titleOf(desk.scene, token)} now has this actor’s figures.`, ...lines]);
    } else {
      dismiss();
      const place = new Grid(desk.scene.grid).centre(at ?? desk.board.camera.centre, figures.size ?? 5);
      newCreature(desk, place, { ...CREATURES.Foe, name: figures.name }, { token: figures, account: lines });
    }
  } catch (error) {
    outcome = notice("trap", /** @type {Error} */ (error).message);
  }
  refresh();
}
