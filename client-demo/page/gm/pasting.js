/** A stat block that is pasted on the map is offered to the selected creatures, or else as a new one. */

import { Grid } from "../map/grid.js";
import { showingErrors } from "../ui/errors.js";
import { newCreature, readStatBlock } from "./dialogs/creature.js";
import { CREATURES } from "./presets.js";
import { askToReplace } from "./roster/figures.js";

/** @import {GmState} from "./state.js" */

/** @param {GmState} gm */
export function acceptPastes(gm) {
  const isFree = () =>
    gm.live && !gm.viewAs && !gm.pickingSpot && !gm.scene.mapless && !document.querySelector("dialog[open]");
  /** @param {string} block */
  const offer = async (block) => {
    const read = await readStatBlock(gm, block, gm.ruleset);
    if (!isFree()) return;
    const tokens = gm.selected.filter(({ kind }) => kind === "tokens").map(({ thing }) => thing.id);
    if (tokens.length) return askToReplace(gm, tokens, block);
    const { name, size = 5 } = read.token;
    newCreature(gm, new Grid(gm.scene.grid).centre(gm.board.camera.centre, size), { ...CREATURES.Foe, name }, read);
  };
  addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain").trim() ?? "";
    const box = event.target instanceof Element && event.target.closest("input:not([type=checkbox]), textarea");
    // The Creature tool's search box nearly always has the cursor, and no name has several lines.
    const isForBox = box && !(box.matches(".creature-search") && text.includes("\n"));
    if (!text || isForBox || !isFree()) return;
    event.preventDefault();
    showingErrors({ x: innerWidth / 2, y: 64 }, () => offer(text));
  });
}
