/** The party at a glance, with each member's passive score. */

import { initials, isHiding, partyOf, titleOf } from "../things.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { Answer } from "../ui/refresh.js";

/** @import {CharacterSheet} from "../../client/protocol.js" */
/** @import {Desk} from "./desk.js" */

const MOST = 12;

/** @type {Answer<Map<string, CharacterSheet["passive"]>>} */
const scores = new Answer();

/** @param {Desk} desk */
export function partyStrip(desk) {
  const { scene } = desk;
  const party = partyOf(scene).slice(0, MOST);
  if (!party.length) return null;
  const passives = scores.to(desk.version, async () => {
    const sheets = await Promise.all(party.map(({ id }) => desk.send("sheet", { token: id })));
    return new Map(party.map(({ id }, i) => [id, sheets[i].passive]));
  });
  const members = party.map((token) => {
    const name = titleOf(scene, token.id);
    const passive = passives?.get(token.id);
    return h(
      "button.member",
      { type: "button", key: token.id, title: passive?.name, onclick: () => desk.goTo(token.id) },
      h("span.face", { "aria-hidden": true }, isHiding(token) ? icon("hide") : initials(name)),
      h("span.name", null, name),
      h("strong", null, passive?.value),
    );
  });
  const [figure] = passives?.values() ?? [];
  return h("section.party", { "aria-label": "The party" }, h("h4", null, figure?.name ?? "Party"), members);
}
