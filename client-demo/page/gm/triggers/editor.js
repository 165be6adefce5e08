/** Writes a trigger from plain choices. */

import { button, fold, hint, iconButton } from "../../ui/controls.js";
import { openForm } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { choice, fields, text } from "../../ui/fields.js";
import { causeFields } from "./causes.js";
import { DEEDS, fill, recognise } from "./deeds.js";

/** @import {Trigger} from "../../../client/protocol.js" */
/** @import {Json} from "../../types.js" */
/** @import {Desk} from "../desk.js" */
/** @typedef {(patch: Json) => void} Edit */

/** @type {[string, string][]} */
const HOW_OFTEN = [
  ["once-per-token", "Once for each creature"],
  ["once", "Only once"],
  ["always", "Every time"],
];

/** A step holds its `deed` and each deed's values under that deed's name, or else an action `kept` as it was. @param {Json} action */
function stepOf(action) {
  const known = recognise(action);
  return known ? { deed: known.deed, [known.deed]: known.values } : { kept: action };
}

/** @param {Json} step */
const valuesOf = (step) => ({ ...DEEDS[step.deed].start, ...step[step.deed] });

/** @param {Desk} desk @param {Trigger} [trigger] */
export function editTrigger(desk, trigger) {
  const when = trigger?.when ?? { event: "entered-zone" };
  const steps = trigger ? trigger.do.map(stepOf) : [{ deed: "whisper" }];
  openForm({
    title: trigger ? "Edit trigger" : "New trigger",
    verb: "Save",
    values: { name: trigger?.name, fires: trigger?.fires, when, steps: { ...steps } },
    fields: [
      text("name", "Name", { blank: "A cold draught" }),
      choice("fires", "Fires", HOW_OFTEN, { fallback: "once-per-token" }),
    ],
    extra: (values, edit) => [
      causeCard(desk, values.when, (patch) => edit({ when: patch })),
      stepCards(desk, values.steps, (patch) => edit({ steps: patch })),
    ],
    async act(values) {
      const actions = Object.values(values.steps).map(
        (step) => step.kept ?? fill(DEEDS[step.deed].shape, valuesOf(step)),
      );
      if (!actions.length) throw new Error("Add something for it to do.");
      // A put merges, so whatever no longer applies is cleared by name.
      const shown = causeFields(desk.scene, values.when.event)
        .flat()
        .map(({ key }) => key);
      const keys = Object.keys({ ...when, ...values.when });
      await desk.put("triggers", trigger?.id ?? desk.freshId(values.name ?? "trigger"), {
        name: values.name ?? null,
        fires: values.fires ?? null,
        when: Object.fromEntries(keys.map((key) => [key, shown.includes(key) ? (values.when[key] ?? null) : null])),
        do: actions,
      });
    },
  });
}

/** @param {Desk} desk @param {Json} when @param {Edit} edit */
function causeCard(desk, when, edit) {
  const [usual, rare] = causeFields(desk.scene, when.event);
  const narrowed = rare.some(({ key }) => when[key] != null);
  return h(
    ".card.stack",
    { key: "when" },
    fields(usual, when, edit),
    rare.length > 0 && fold("Narrow it further", fields(rare, when, edit), narrowed),
  );
}

/** @param {Desk} desk @param {Record<string, Json>} steps @param {Edit} edit */
function stepCards(desk, steps, edit) {
  const deeds = Object.entries(DEEDS).map(([deed, { label }]) => /** @type {[string, string]} */ ([deed, label]));
  const cards = Object.entries(steps).map(([key, step], i) => {
    const head = step.kept
      ? hint(`A “${step.kept.type}” action written elsewhere. It is kept as it is.`)
      : fields([choice("deed", i ? "And then" : "Then", deeds, { required: true, wide: true })], step, (patch) =>
          edit({ [key]: patch }),
        );
    const body =
      !step.kept &&
      fields(DEEDS[step.deed].fields?.(desk) ?? [], valuesOf(step), (patch) => edit({ [key]: { [step.deed]: patch } }));
    const remove = iconButton("trash", "Remove this action", () => edit({ [key]: null }));
    return h(".card.stack", { key }, h(".row.level", null, h(".grow", null, head), remove), body);
  });
  const next = Math.max(-1, ...Object.keys(steps).map(Number)) + 1;
  return [cards, button("plus", "Add an action", () => edit({ [next]: { deed: "whisper" } }), { class: "quiet" })];
}
