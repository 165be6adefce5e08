/** The scene's triggers in sentences, and what has fired. */

import { titleOf, tokenOf } from "../../things.js";
import { button, callout, empty, hint, iconButton, menu } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { actionInWords } from "./action-words.js";
import { nobodyIn, usualFires } from "./causes.js";
import { editTrigger } from "./editor.js";
import { templateWorks } from "./offers.js";
import { causeInWords, HOW_OFTEN } from "./sentences.js";
import { templates } from "./templates.js";

/** @import {Trigger} from "../../../client/protocol.js" */
/** @import {GmState} from "../state.js" */

const MOST = 100;

/** @param {GmState} gm */
export function triggerList(gm) {
  const { triggers } = gm.scene;
  const ready = templates(gm.scene)
    .filter((each) => templateWorks(gm, each))
    .map((each) => button(null, each.name, () => editTrigger(gm, undefined, each)));
  const add = h(
    ".row",
    null,
    button("plus", "New trigger", () => editTrigger(gm), { class: !triggers.length && "primary" }),
    ready.length > 0 && menu("trigger-templates", null, "Templates", ready),
  );
  if (!triggers.length) {
    const example = "Write once that whoever is sharp enough feels a draught in the hall, and it happens by itself.";
    return empty("bolt", "No triggers yet", hint(example), add);
  }
  const items = triggers.slice(0, MOST).map((trigger) => triggerCard(gm, trigger));
  return [add, h("ul.stack", null, items), triggers.length > MOST && hint(`and ${triggers.length - MOST} more`)];
}

/** @param {GmState} gm @param {Trigger} trigger */
export function triggerCard(gm, trigger) {
  const { scene } = gm;
  const { id, enabled = true, missing = [] } = trigger;
  const name = titleOf(scene, id);
  const fired = scene.fired && Object.hasOwn(scene.fired, id) ? scene.fired[id] : undefined;
  const actions = trigger.do.map((action) => actionInWords(gm, action));
  const who = fired?.flatMap((token) => (tokenOf(scene, token) ? titleOf(scene, token) : [])).join(", ");
  const state = fired ? `Fired${who ? ` for ${who}` : ""}` : enabled ? "Waiting" : "Off";
  const nowhere = trigger.do.some(
    (action) => action.type === "transfer" && "to" in action && !gm.scenes?.some((each) => each.id === action.to),
  );
  const howOften = new Map(HOW_OFTEN).get(trigger.fires ?? usualFires(trigger.when.event));
  const unposted = trigger.do.some(
    (action) =>
      action.type === "webhook" && "to" in action && gm.about?.webhooks.every(({ name }) => name !== action.to),
  );
  const deserted = nobodyIn(scene, trigger.when.group) ?? nobodyIn(scene, trigger.when.subject_group);
  const onchange = () => gm.put("triggers", id, { enabled: !enabled });
  return h(
    "li.box.stack",
    { key: id },
    h("label.toggle", null, h("input", { type: "checkbox", checked: enabled, onchange }), h("strong", null, name)),
    hint(`When ${causeInWords(gm, trigger.when)}: ${actions.join(", then ")}. ${howOften}.`),
    missing.length > 0 &&
      callout(
        "trap",
        `It names ${missing.length > 1 ? `${missing.length} things that are` : "something that is"} no longer here.`,
      ),
    deserted && callout("trap", deserted),
    nowhere && callout("trap", "It leads to a scene that is not there."),
    unposted && callout("trap", "It posts to a webhook that is no longer set up."),
    h(
      ".row.tight",
      null,
      h(".grow", null, h("span.state", { class: fired && "fired" }, state)),
      fired &&
        iconButton("redo", `Re-arm ${name}`, () => gm.put("triggers", id, { rearm: true }), { "data-tip": "Re-arm" }),
      iconButton("pencil", `Edit ${name}`, () => editTrigger(gm, trigger), { "data-tip": "Edit" }),
      iconButton("trash", `Delete ${name}`, () => gm.send("remove", { ids: [id] }), { "data-tip": "Delete" }),
    ),
  );
}
