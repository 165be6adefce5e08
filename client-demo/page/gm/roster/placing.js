/** Placing the whole party. That is the roster's heroes, so the GM is told of any player's character that it leaves out. */

import { creatureTitle, listed } from "../../things.js";
import { button, callout, hint } from "../../ui/controls.js";
import { closeDialogs, openDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { absentHeroes, characterName, isHere, placeHeroes, saveAsHeroes, unsavedParty } from "./party.js";

/** @import {Json} from "../../types.js" */
/** @import {GmState} from "../state.js" */

/** The creatures that players hold in other scenes. @param {GmState} gm */
const heldElsewhere = (gm) =>
  gm.seats
    .flatMap(({ name: player, creatures = [] }) => creatures.map((creature) => ({ ...creature, player })))
    .filter(({ scene }) => scene !== gm.sceneId);

/** The other scenes where a player holds a creature that is not on the roster. @param {GmState} gm */
export function scenesWithUnsaved(gm) {
  const unsaved = heldElsewhere(gm).filter(
    ({ scene, token }) => !gm.heroes.some(({ tokens }) => tokens[scene] === token),
  );
  return [...new Set(unsaved.map(({ scene }) => scene))];
}

/** @param {GmState} gm */
export const canPlaceParty = (gm) =>
  Boolean(gm.live) && (absentHeroes(gm).length > 0 || scenesWithUnsaved(gm).length > 0);

/** Whether any hero is in the scene on show, from the roster or not. @param {GmState} gm */
export const isPartyHere = (gm) => gm.heroes.some((hero) => isHere(gm, hero)) || unsavedParty(gm).length > 0;

/** @param {GmState} gm @param {Json} [props] */
export function placePartyButton(gm, props) {
  const isSplit = absentHeroes(gm).length ? gm.heroes.some((hero) => isHere(gm, hero)) : isPartyHere(gm);
  const label = isSplit ? "Place the rest of the party" : "Place the party";
  return canPlaceParty(gm) && button("people", label, () => placeParty(gm), props);
}

/** @param {GmState} gm */
export async function placeParty(gm) {
  const place = () => placeHeroes(gm, absentHeroes(gm));
  const resting = gm.heroes.filter((hero) => hero.resting && !isHere(gm, hero) && playersOf(gm, hero.id).length);
  const unsaved = await unsavedElsewhere(gm);
  const hasOthers = absentHeroes(gm).length > 0;
  if (!resting.length && !unsaved.length) return hasOthers ? place() : gm.toast("There is nobody to bring here.");

  const placeAll = async () => {
    for (const { id } of resting) await gm.callAndRefresh("put-character", { character: id, resting: false });
    for (const { scene, tokens } of unsaved) await saveAsHeroes(gm, tokens, scene);
    await place();
  };
  const remedies = [unsaved.length > 0 && "saves them to the roster", resting.length > 0 && "ends their rest"];
  closeDialogs();
  openDialog(hasOthers ? "A player would be left behind" : "Bring the party here?", (close) => [
    unsaved.map(({ scene, names }) =>
      callout(
        "people",
        `${listed(names)}, in ${gm.sceneName(scene)}, ${names.length > 1 ? "are" : "is"} not on the roster.`,
      ),
    ),
    resting.map((hero) => callout("people", `${withPlayers(characterName(hero), playersOf(gm, hero.id))} is resting.`)),
    hint(
      "Only the roster’s heroes who are not resting are placed. " +
        `Bringing ${hasOthers ? "the others too" : "these"} ${remedies.filter(Boolean).join(", or ")}. Their players keep them.`,
    ),
    h(
      "footer",
      null,
      button(null, hasOthers ? "Leave them out" : "Cancel", hasOthers ? place : close, { class: "quiet" }),
      button(null, hasOthers ? "Bring them too" : "Bring them", placeAll, { class: "primary" }),
    ),
  ]);
}

/** @param {GmState} gm @param {string} hero */
const playersOf = (gm, hero) => gm.seats.filter(({ characters }) => characters?.includes(hero)).map(({ name }) => name);

/** @param {string} name @param {string[]} players */
const withPlayers = (name, players) => (players.length ? `${name} (played by ${listed(players)})` : name);

/** Each other scene where a player holds a creature that is not on the roster, with all of the party there that are not. @param {GmState} gm */
function unsavedElsewhere(gm) {
  const held = heldElsewhere(gm);
  /** @param {string} scene */
  const unsavedIn = async (scene) => {
    /** @param {string} id */
    const players = (id) =>
      held.filter((each) => each.scene === scene && each.token === id).map(({ player }) => player);
    // A scene that cannot open has nobody to give.
    const exported = await gm.call("export-scene", { scene, lists: ["tokens"] }).catch(() => undefined);
    const tokens = (exported?.document.tokens ?? []).filter(
      ({ id, character, group }) => !character && (group === "party" || players(id).length),
    );
    const names = tokens.map((token) => withPlayers(creatureTitle(token), players(token.id)));
    return tokens.length ? [{ scene, tokens, names }] : [];
  };
  return Promise.all([...new Set(held.map(({ scene }) => scene))].map(unsavedIn)).then((found) => found.flat());
}
