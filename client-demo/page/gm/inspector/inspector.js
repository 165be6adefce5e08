/** The card for whatever is selected. */

import { titleOf } from "../../things.js";
import { iconButton } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { gist } from "../panels/contents.js";
import { groupActions, tokenActions } from "./actions.js";
import { creatureDetails } from "./creature.js";
import { fixtureDetails } from "./fixtures.js";

/** @import {Desk} from "../desk.js" */

/** @param {Desk} desk */
export function inspector(desk) {
  const { selected, scene } = desk;
  const [first] = selected;
  if (!first) return null;
  const tokens = selected.flatMap((item) => (item.kind === "tokens" ? item.thing : []));
  const several = selected.length > 1;
  const title = several
    ? `${selected.length} ${tokens.length === selected.length ? "creatures" : "things"}`
    : titleOf(scene, first.thing.id);
  const note = several ? tokens.map(({ id }) => titleOf(scene, id)).join(", ") : gist(first);
  const body = () => {
    if (several) return tokens.length > 0 && groupActions(desk, tokens);
    if (first.kind !== "tokens") return fixtureDetails(desk, first);
    return [tokenActions(desk, first.thing), creatureDetails(desk, first.thing)];
  };
  return h(
    "section.inspector.stack",
    { key: desk.selection.join("\n"), "aria-label": "Selection" },
    h(
      "header.row",
      null,
      h(".grow", null, h("h2", null, title), h("small", null, note)),
      iconButton("trash", "Delete", () => desk.removeSelected()),
      iconButton("close", "Deselect", () => desk.select([])),
    ),
    body(),
  );
}
