/** The settings that several creatures share, or that things of different kinds do. */

import { fold } from "../../ui/controls.js";
import { sharedFields } from "../../ui/fields.js";
import { bodyFields, senseFields, statFields } from "../roster/fields.js";
import { IDENTITY, outsidePartyHint, POSTURE } from "./creature.js";
import { COVER, fixtureFields, TAGS } from "./fixtures.js";
import { CONCEALMENT, carriesChoice, conditionsField, NOTICE, putEach } from "./shared.js";

/** @import {Item, Token} from "../../types.js" */
/** @import {GmState} from "../state.js" */

/** @param {GmState} gm @param {Token[]} tokens */
export function creaturesDetails(gm, tokens) {
  const put = putEach(gm, gm.selected);
  const conditions = [conditionsField(gm, tokens), { ...COVER, label: "Cover until they move", wide: true }];
  const identity = [...IDENTITY.filter(({ key }) => key !== "name"), ...gm.systemFields("tokens")];
  return [
    outsidePartyHint(gm, tokens),
    fold("Group and label", sharedFields(identity, tokens, put)),
    fold("Conditions", sharedFields(conditions, tokens, put)),
    fold("Light", carriesChoice(tokens, put)),
    fold("Stats", sharedFields(statFields(gm.system), tokens, put)),
    fold("Senses", sharedFields(senseFields(gm.system), tokens, put)),
    fold("Size and height", sharedFields([...bodyFields(tokens[0]), ...POSTURE], tokens, put)),
  ];
}

/** @param {GmState} gm @param {Item[]} items */
export function mixedDetails(gm, items) {
  const [first, ...others] = items.map((item) => fieldsOf(gm, item));
  const shared = first.filter(
    ({ key }) => key !== "name" && others.every((each) => each.some((field) => field.key === key)),
  );
  const things = items.map(({ thing }) => thing);
  return sharedFields(shared, things, putEach(gm, items));
}

/** @param {GmState} gm @param {Item} item */
function fieldsOf(gm, { kind, thing }) {
  if (kind === "tokens") return [...IDENTITY, ...POSTURE.filter(({ key }) => key === "elevation")];
  if (kind === "walls") return thing.secret ? [CONCEALMENT, NOTICE, TAGS] : [TAGS];
  return fixtureFields(gm, kind, [thing]).flat();
}
