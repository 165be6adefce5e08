/** Preparing a scene out of the players' sight, starting play, and going back. */

import { listed, titleOf } from "../things.js";
import { button, callout, hint } from "../ui/controls.js";
import { confirmFirst, openDialog, openForm } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { labelButton } from "./dialogs/scene-label.js";
import { callsAway, isHere, STAYS_BEHIND } from "./roster/party.js";
import { clockFace } from "./time/durations.js";

/** @import {GmState} from "./state.js" */

const WITHHELD = "Players do not have this scene yet.";
const REHEARSING = "To rehearse with triggers, start play, then reset.";

/** @param {GmState} gm */
function startingNote(gm) {
  const effect = callsAway(
    gm,
    gm.heroes.filter((hero) => isHere(gm, hero)),
  );
  return effect && ` Starting play ${effect}. ${STAYS_BEHIND}.`;
}

/** @param {GmState} gm */
async function startPlay(gm) {
  await gm.callAndRefresh("set-scene", { scene: gm.sceneId, preparing: false });
  gm.toast("Play has started. Players with a creature here now have the scene.");
}

/** What a rehearsal may have left behind. A scene that has been played has a right to its time. @param {GmState} gm */
function leftovers({ scene }) {
  const guards = scene.tokens.filter(({ duty, staged, alert = "calm" }) => duty && !staged && alert !== "calm");
  return { guards, time: scene.prepared ? 0 : (scene.time ?? 0) };
}

/** @param {GmState} gm */
function askBeforeStarting(gm) {
  const { guards, time } = leftovers(gm);
  const states = listed(guards.map(({ id, alert }) => `${titleOf(gm.scene, id)} is ${alert}`));
  /** @param {boolean} calm */
  const start = (calm) => async () => {
    if (calm) await gm.send("set-alert", { alert: "calm" });
    await startPlay(gm);
    dismiss();
  };
  const [asItIs, calmed] = [start(false), start(true)];
  const dismiss = openDialog("Start play like this?", (close) => [
    guards.length > 0 && callout("alarm", `${states}.`),
    time > 0 &&
      callout("hourglass", `The clock is already at ${clockFace(time)}. Patrols and effects have run for that long.`),
    hint(`“Reset to prepared” will come back to this moment. Undo takes back what you have tried. ${REHEARSING}`),
    h(
      "footer",
      null,
      button(null, "Cancel", close, { class: "quiet" }),
      button(null, "Start as it is", asItIs, { class: !guards.length && "primary" }),
      guards.length > 0 && button(null, "Calm them and start", calmed, { class: "primary" }),
    ),
  ]);
}

/** @param {GmState} gm @param {string} kind */
function startButton(gm, kind) {
  const start = async () => {
    const { guards, time } = leftovers(gm);
    if (guards.length || time) askBeforeStarting(gm);
    else await startPlay(gm);
  };
  return button("play", "Start play", start, { class: kind });
}

/** It runs under the top bar for as long as the scene is being prepared. @param {GmState} gm */
export function preparingStrip(gm) {
  if (!gm.live || !gm.scene.preparing) return null;
  return h(
    "section.preparing.row",
    { "aria-label": "Preparing" },
    icon("pencil"),
    h(
      "p",
      null,
      h("strong", null, "Preparing. "),
      WITHHELD,
      startingNote(gm),
      h("small.more", null, ` Nothing is found for good, and no trigger or webhook fires. ${REHEARSING}`),
    ),
    labelButton(gm),
    startButton(gm, "primary"),
  );
}

/** For dialogs that concern the players. @param {GmState} gm @param {string} consequence */
export function preparingWarning(gm, consequence) {
  if (!gm.live || !gm.scene.preparing) return null;
  const words = h("p", null, h("strong", null, WITHHELD), ` ${consequence}`, startingNote(gm));
  return callout("pencil", words, h(".row.wrap", null, startButton(gm, "start"), labelButton(gm)));
}

/** The scene menu's ways back from play. @param {GmState} gm */
export function backToPreparing(gm) {
  const { preparing, prepared } = gm.scene;
  const prepare = () =>
    openForm({
      title: "Go back to preparing?",
      intro:
        "Players lose the scene until you start play again. Everything stays where it is now, " +
        "and “Reset to prepared” will then go back to that new start.",
      verb: "Prepare",
      act: async () => void (await gm.send("set-scene", { preparing: true })),
    });
  const reset = () =>
    confirmFirst(
      `Reset ${gm.sceneName()}?`,
      "It goes back to the moment when play started: creatures, doors, the clock and all that was found. " +
        "Whatever you have built since then goes too. Players lose the scene until you start play again.",
      "Reset",
      () => gm.send("reset-scene"),
    );
  return [
    !preparing && button("pencil", "Back to preparing…", prepare),
    prepared && button("undo", "Reset to prepared…", reset),
  ];
}
