/** The scene's triggers in sentences, and what has fired. */

import { titleOf } from "../../things.js";
import { button, empty, hint, iconButton, notice } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { plainWords } from "../../ui/fields.js";
import { causeInWords } from "./causes.js";
import { DEEDS, recognise } from "./deeds.js";
import { editTrigger } from "./editor.js";

/** @import {Trigger} from "../../../client/protocol.js" */
/** @import {Desk} from "../desk.js" */

const MOST = 100;

/** @param {Desk} desk */
export function triggerList(desk) {
  const { triggers } = desk.scene;
  const add = button("plus", "New trigger", () => editTrigger(desk), { class: !triggers.length && "primary" });
  if (!triggers.length) {
    const example = "Write once that whoever is sharp enough feels a draught in the hall, and it happens by itself.";
    return empty("bolt", "No triggers yet", hint(example), add);
  }
  const cards = triggers.slice(0, MOST).map((trigger) => card(desk, trigger));
  return [add, h("ul.stack", null, cards), triggers.length > MOST && hint(`and ${triggers.length - MOST} more`)];
}

/** @param {Desk} desk @param {Trigger} trigger */
function card(desk, trigger) {
  const { scene } = desk;
  const { id, enabled = true, missing = [] } = trigger;
  const name = trigger.name ?? id;
  const fired = scene.fired && Object.hasOwn(scene.fired, id) ? scene.fired[id] : undefined;
  const deeds = trigger.do.map((action) =>
    (DEEDS[recognise(action)?.deed ?? ""]?.label ?? plainWords(action.type)).toLowerCase(),
  );
  const who = fired?.map((token) => titleOf(scene, token)).join(", ");
  const state = fired ? `Fired${who ? ` for ${who}` : ""}` : enabled ? "Waiting" : "Off";
  const onchange = () => desk.put("triggers", id, { enabled: !enabled });
  return h(
    "li.card.stack",
    { key: id },
    h("label.toggle", null, h("input", { type: "checkbox", checked: enabled, onchange }), h("strong", null, name)),
    hint(`When ${causeInWords(scene, trigger.when)}: ${deeds.join(", then ")}.`),
    missing.length > 0 && notice("trap", `It names what is no longer here: ${missing.join(", ")}.`),
    h(
      ".row.tight",
      null,
      h(".grow", null, h("span.state", { class: fired && "fired" }, state)),
      fired &&
        iconButton("redo", `Re-arm ${name}`, () => desk.put("triggers", id, { rearm: true }), { "data-tip": "Re-arm" }),
      iconButton("pencil", `Edit ${name}`, () => editTrigger(desk, trigger), { "data-tip": "Edit" }),
      iconButton("trash", `Delete ${name}`, () => desk.send("remove", { ids: [id] }), { "data-tip": "Delete" }),
    ),
  );
}
