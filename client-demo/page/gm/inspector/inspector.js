/** The panel for whatever is selected. */

import { inParty, titleOf } from "../../things.js";
import { button, hint, iconButton } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { overruledList } from "../overruled.js";
import { summaryOf } from "../panels/things.js";
import { exposureOf } from "../party/exposure.js";
import { allLike, deleteSelection, duplicateSelection } from "../selection.js";
import { effectButtons, effectList } from "../time/effects.js";
import { groupActions, tokenActions } from "./actions.js";
import { creatureDetails } from "./creature.js";
import { fixtureDetails } from "./fixtures.js";
import { alertBox, dutyButtons } from "./guards.js";
import { creaturesDetails, mixedDetails } from "./several.js";
import { stairsButton, stairsDetails } from "./stairs.js";
import { whatItDoes } from "./traps.js";
import { wallDetails } from "./walls.js";

/** @import {Item, Token} from "../../types.js" */
/** @import {GmState} from "../state.js" */

const MOST_NAMED = 50;

/** @param {Item} item */
function pluralOf({ kind, thing }) {
  if (kind === "walls") return thing.door ? "doors" : "walls";
  if (kind === "objects") return thing.kind === "trap" ? "traps" : "things";
  return kind === "tokens" ? "creatures" : kind;
}

/** In full, what the party's strip may cut short. @param {GmState} gm @param {Token[]} tokens */
function noticedBy({ scene }, tokens) {
  const heroes = tokens.filter(({ id }) => inParty(scene, id));
  const { state, full } = exposureOf(scene, heroes);
  return state !== "unnoticed" && hint(full);
}

/** @param {GmState} gm */
export function inspector(gm) {
  const { selected, scene } = gm;
  const [first] = selected;
  if (!first) return null;
  const tokens = selected.flatMap((item) => (item.kind === "tokens" ? item.thing : []));
  const several = selected.length > 1;
  const kind = selected.every((item) => item.kind === first.kind) ? first.kind : undefined;
  const nouns = new Set(selected.map(pluralOf));
  const title = several
    ? `${selected.length} ${nouns.size > 1 ? "things" : pluralOf(first)}`
    : titleOf(scene, first.thing.id);
  const titles = new Set(selected.slice(0, MOST_NAMED).map(({ thing }) => titleOf(scene, thing.id)));
  const note = several ? [...titles].join(", ") : summaryOf(scene, first);
  const alike = allLike(scene, selected);
  const body = () => {
    const inForce = !several && effectList(gm, first.thing.id);
    const walls = selected.flatMap((item) => (item.kind === "walls" ? item.thing : []));
    if (kind === "walls") return wallDetails(gm, walls);
    if (!several && first.kind === "objects" && first.thing.kind === "stairs") return stairsDetails(gm, first.thing);
    if (kind && kind !== "tokens") return [inForce, !several && whatItDoes(gm, first), fixtureDetails(gm, kind)];
    if (!tokens.length) return mixedDetails(gm, selected);
    return [
      alertBox(gm, tokens),
      stairsButton(gm, tokens),
      several ? groupActions(gm, tokens) : tokenActions(gm, tokens[0]),
      noticedBy(gm, tokens),
      dutyButtons(gm, tokens),
      effectButtons(gm, tokens),
      inForce,
      !several && creatureDetails(gm, tokens[0]),
      several && (kind ? h("div", null, creaturesDetails(gm, tokens)) : mixedDetails(gm, selected)),
    ];
  };
  return h(
    "section.inspector.stack",
    { key: gm.selection.join("\n"), "aria-label": "Selection" },
    h(
      "header.row",
      null,
      h(".grow", null, h("h2", null, title), h("small", { class: !several && "summary", title: note }, note)),
      iconButton("copy", "Duplicate", () => duplicateSelection(gm), { "data-tip": "Duplicate (Ctrl+D)" }),
      iconButton("trash", "Delete", () => deleteSelection(gm)),
      iconButton("close", "Deselect", () => gm.select([])),
    ),
    !several && overruledList(gm, first.thing.id),
    body(),
    alike.length > selected.length &&
      button("list", `Select all ${alike.length} like ${several ? "these" : "this"}`, () => gm.select(alike), {
        class: "quiet",
      }),
  );
}
