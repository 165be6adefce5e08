/** A creature's conditions, senses, stats, light, size, name and picture. */

import { LatestAnswer } from "../../store.js";
import { inParty, isLit, tokenOf } from "../../things.js";
import { button, fold, hint } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { plainWords } from "../../ui/faults.js";
import { fields, number, text, toggle, words } from "../../ui/fields.js";
import { choosePicture } from "../dialogs/import.js";
import { rollUpToken } from "../dialogs/roll-up.js";
import { bodyFields, senseFields, statFields } from "../roster/fields.js";
import { replaceFiguresButton } from "../roster/figures.js";
import { durationField } from "../time/effects.js";
import { COVER, glowFields } from "./fixtures.js";
import { foesFold } from "./guards.js";
import { carriesChoice, conditionsField } from "./shared.js";
import { sheetView } from "./sheet.js";
import { specialSenses } from "./special-senses.js";

/** @import {CharacterSheet} from "../../../client/protocol.js" */
/** @import {Json, PlacedToken, Token} from "../../types.js" */
/** @import {GmState} from "../state.js" */

export const IDENTITY = [
  text("name", "Name"),
  text("label", "Players are told", { blank: "Creature" }),
  text("group", "Group", { blank: "Its own" }),
  number("notice", "Found within (ft)", { blank: "60" }),
  words("tags", "Tags"),
  toggle("bystander", "Bystander", { hint: "Never notices anything by itself." }),
  toggle("staged", "Staged", { hint: "Out of play: only you know of it." }),
];
export const POSTURE = [
  number("elevation", "Elevation (ft)", { fallback: 0 }),
  number("facing", "Facing (°)", { blank: "All round" }),
];

/** Says why heroes have left the party's strip. @param {GmState} gm @param {Token[]} tokens */
export const outsidePartyHint = (gm, tokens) =>
  tokens.some((token) => token.character && !inParty(gm.scene, token.id)) &&
  hint("Not in the party. A hero is in it if its group is “party”, or if a player has one of its group here.");

/** @type {LatestAnswer<CharacterSheet & {token: string}>} */
const sheets = new LatestAnswer();

/** @param {GmState} gm @param {PlacedToken} token */
export function creatureDetails(gm, token) {
  const { id, conditions = [], light } = token;
  const put = (/** @type {Json} */ patch) => gm.put("tokens", id, patch);
  const sheet = sheets.to([gm.version, id], async () => ({
    ...(await gm.send("sheet", { token: id })),
    token: id,
  }));
  const setPicture = () => choosePicture(gm, (image) => put({ image }));
  return h(
    "div",
    null,
    outsidePartyHint(gm, [token]),
    fold("Conditions", [
      fields([conditionsField(gm, [token])], token, put),
      conditions.map((condition) => durationField(gm, `${plainWords(condition)} lasts`, id, condition)),
      fields([{ ...COVER, label: "Cover until it moves", wide: true }], token, put),
    ]),
    fold("Light", [
      carriesChoice([token], ([patch]) => put(patch)),
      light && fields([...glowFields, ...gm.systemFields("lights")], light, (patch) => put({ light: patch })),
      isLit(token) && durationField(gm, "Burns", id),
    ]),
    foesFold(gm, token),
    fold("Sheet", sheet?.token === id ? sheetView(sheet) : hint(sheets.error || "…")),
    fold("Stats", [replaceFiguresButton(gm, [id]), fields(statFields(gm.system), token, put), rollUpToken(gm, token)]),
    fold("Senses", [fields(senseFields(gm.system), token, put), specialSenses(() => tokenOf(gm.scene, id), put)]),
    fold("Size and height", fields([...bodyFields(token), ...POSTURE], token, put)),
    fold("Name and picture", [
      fields([...IDENTITY, ...gm.systemFields("tokens")], token, put),
      h(
        ".row",
        null,
        button("upload", "Choose a picture", setPicture),
        token.image && button(null, "Remove", () => put({ image: null }), { class: "quiet" }),
      ),
    ]),
  );
}
