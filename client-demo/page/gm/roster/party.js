/** Where the roster's heroes stand, and bringing them to the scene on show. */

import { creatureTitle, listed, partyOf, titleOf } from "../../things.js";
import { button } from "../../ui/controls.js";
import { closeDialogs } from "../../ui/dialog.js";
import { aim } from "../tools/aim.js";

/** @import {CharacterEntry} from "../../../client/protocol.js" */
/** @import {Json, Token} from "../../types.js" */
/** @import {GmState} from "../state.js" */

/** @param {CharacterEntry} character */
export const characterName = ({ id, figures }) => creatureTitle({ id, name: figures.name });

/** @param {GmState} gm @param {string} name */
export const characterCalled = (gm, name) =>
  gm.campaign.characters.find((each) => characterName(each).toLowerCase() === name.toLowerCase());

/** @param {string} name */
const wordsOf = (name) => name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

/**
 * The heroes that a name may stand for: but for what is in brackets, one name begins with all the words of the other.
 * @param {GmState} gm @param {string} name
 */
export function heroesCalledAlike(gm, name) {
  const bare = (/** @type {string} */ text) => wordsOf(text.replace(/\(.*?\)/g, " "));
  return gm.heroes.filter((hero) => {
    const [short, long] = [bare(name), bare(characterName(hero))].sort((a, b) => a.length - b.length);
    return short.length > 0 && short.every((word, i) => word === long[i]);
  });
}

/** @param {CharacterEntry[]} characters */
export const namesOf = (characters) => listed(characters.map(characterName));

/** @param {GmState} gm @param {CharacterEntry} hero */
export const isHere = (gm, { id }) => Boolean(gm.live) && gm.scene.tokens.some(({ character }) => character === id);

/** The heroes that are neither resting nor in the scene on show. @param {GmState} gm */
export const absentHeroes = (gm) => gm.heroes.filter((hero) => !hero.resting && !isHere(gm, hero));

/** The heroes that can go back to where they stood in the scene on show. @param {GmState} gm */
export function calledAway(gm) {
  const ids = gm.scenes?.find(({ id }) => id === gm.sceneId)?.called_away ?? [];
  return absentHeroes(gm).filter(({ id }) => ids.includes(id));
}

/** The names of the other scenes in which some heroes are in play. @param {GmState} gm @param {CharacterEntry[]} heroes */
export function playingElsewhere(gm, heroes) {
  const scenes = heroes.flatMap(({ tokens }) => Object.keys(tokens));
  const inPlay = [...new Set(scenes)].filter((id) => id !== gm.sceneId && !gm.isPreparing(id));
  return listed(inPlay.map((id) => gm.sceneName(id)));
}

/** What coming into play here would do, as in "calls Mira away from The hall". @param {GmState} gm @param {CharacterEntry[]} heroes */
export function callsAway(gm, heroes) {
  const leaving = heroes.filter((hero) => playingElsewhere(gm, [hero]));
  return leaving.length ? `calls ${namesOf(leaving)} away from ${playingElsewhere(gm, leaving)}` : "";
}

export const STAYS_BEHIND = "Lights and Hides stay behind; only stairs carry them";

/** The warning before heroes are placed in the scene on show. @param {GmState} gm @param {CharacterEntry[]} heroes */
export function placingWarning(gm, heroes) {
  const effect = callsAway(gm, heroes);
  if (!effect) return "";
  return gm.scene.preparing ? STAYS_BEHIND : `This ${effect}. ${STAYS_BEHIND}`;
}

/** @param {GmState} gm @param {CharacterEntry[]} heroes @param {Json} [fields] */
const addParty = (gm, heroes, fields) =>
  gm.callAndRefresh("add-party", { scene: gm.sceneId, characters: heroes.map(({ id }) => id), ...fields });

/** Ask where some heroes are to stand. @param {GmState} gm @param {CharacterEntry[]} heroes */
export async function placeHeroes(gm, heroes) {
  closeDialogs();
  // With no map, the server says where.
  if (gm.scene.mapless) return void (await addParty(gm, heroes, { at: [0, 0] }));
  const prompt = [`Click where to put ${namesOf(heroes)}`, placingWarning(gm, heroes)].filter(Boolean).join(" · ");
  aim(gm, prompt, (at) => addParty(gm, heroes, { at }));
}

/** @param {GmState} gm @param {Json} [props] */
export function putBackButton(gm, props) {
  const heroes = calledAway(gm);
  const putBack = () => addParty(gm, heroes);
  return heroes.length > 0 && button("undo", "Put back as they stood", putBack, props);
}

/** The hero that a token could become, being of the same name. @param {GmState} gm @param {Token} token @param {string} [scene] The token's. */
export function namesake(gm, token, scene = gm.sceneId) {
  const isOnShow = scene === gm.sceneId;
  const known = characterCalled(gm, isOnShow ? titleOf(gm.scene, token.id) : creatureTitle(token));
  if (token.character || !known?.hero) return undefined;
  return (isOnShow ? isHere(gm, known) : Object.hasOwn(known.tokens, scene)) ? undefined : known;
}

/** The creatures of the scene's party that are not on the roster. @param {GmState} gm */
export const unsavedParty = (gm) => (gm.live ? partyOf(gm.scene).filter(({ character }) => !character) : []);

/**
 * Make tokens heroes of the roster, with their players. One with a hero's name becomes that hero.
 * @param {GmState} gm @param {Token[]} tokens @param {string} [scene] Theirs.
 */
export async function saveAsHeroes(gm, tokens, scene = gm.sceneId) {
  try {
    for (const token of tokens) {
      const known = namesake(gm, token, scene);
      if (known) await gm.call("put", { scene, tokens: [{ id: token.id, character: known.id }] });
      else await gm.call("put-character", { scene, token: token.id, hero: true });
    }
  } finally {
    await gm.refresh();
  }
}
