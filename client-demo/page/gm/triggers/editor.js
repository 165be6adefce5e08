/** Writes a trigger from plain choices. */

import { button, callout, fold, hint, iconButton } from "../../ui/controls.js";
import { openForm } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { plainWords } from "../../ui/faults.js";
import { choice, fields, text } from "../../ui/fields.js";
import { ACTION_FORMS, recognise } from "./action-forms.js";
import { hasSubject, hasToken, isRare, offeredEvents, usualFires, usualWhen } from "./causes.js";
import { offerAction, offerCause, offeredActions } from "./offers.js";
import { misspelling } from "./placeholders.js";
import { HOW_OFTEN } from "./sentences.js";
import { fill, takes } from "./shapes.js";
import { pinsOf, withPickButton } from "./spot-picking.js";
import { withSpot } from "./spots.js";
import { chosenIn, withThingButtons } from "./thing-picking.js";

/** @import {Trigger} from "../../../client/protocol.js" */
/** @import {Json} from "../../types.js" */
/** @import {GmState} from "../state.js" */
/** @import {Template} from "./templates.js" */
/** @typedef {(patch: Json) => void} Edit */
/** @typedef {ReturnType<typeof draftOf>} Draft */

const MOST_ACTIONS = 20;
const UNFIT = "cannot work with this cause, in this scene and under its rules. Choose another action, or remove it.";

/** A step names its `form`, and holds each form's values under that form's name. An action that no form fits is `kept`. @param {Json} action @returns {Json} */
function stepOf(action) {
  const known = recognise(action);
  return known ? { form: known.form, [known.form]: known.values } : { kept: action };
}

/** The cause and each step, as they are shown and saved. @param {GmState} gm @param {Json} values @param {Trigger} [trigger] */
function draftOf(gm, values, trigger) {
  const cause = offerCause(gm, values.when, trigger?.when);
  const before = trigger?.when.event === values.when.event ? (trigger?.do.map(stepOf) ?? []) : [];
  const steps = Object.entries(values.steps).map(([key, { form, kept, ...forms }]) => {
    if (kept) return { key, kept };
    const written = before[Number(key)]?.[form];
    const offer = offerAction(gm, cause.values, form, forms[form], written);
    return { key, form, offer: { ...offer, works: offer.works || Boolean(written) } };
  });
  return { cause, steps };
}

/** How often some actions call for it to fire, if they do. Once wins, or creatures would come again and again. @param {Draft} draft */
function firesFor({ steps }) {
  const wanted = steps.map(({ form, offer }) => offer && ACTION_FORMS[form].fires?.(offer.values));
  return wanted.includes("once") ? "once" : wanted.find(Boolean);
}

/** The actions to save. Throws if they would give a trigger that cannot work. @param {GmState} gm @param {Draft} draft */
async function actionsOf(gm, { cause, steps }) {
  if (!steps.length) throw new Error("Add something for it to do.");
  const actions = [];
  for (const step of steps) actions.push(await actionOf(gm, cause.values.event, step));
  return actions;
}

/** @param {GmState} gm @param {string} event @param {Draft["steps"][number]} step */
async function actionOf(gm, event, { kept, form, offer }) {
  if (!offer) return kept;
  const { label, shape, check } = ACTION_FORMS[form];
  if (!offer.works) throw new Error(`“${label}” ${UNFIT}`);
  const action = fill(shape, takes(shape, "x") ? await withSpot(gm, offer.values) : offer.values);
  if (action.tokens?.length === 0) throw new Error("Choose at least one creature.");
  if (misspelling(action.text)) throw new Error(misspelling(action.text));
  for (const [word] of action.text?.matchAll(/\{(observer|subject|group)\}/g) ?? []) {
    const stands = action.type !== "noise" && (word === "{subject}" ? hasSubject(event) : hasToken(event));
    if (!stands) throw new Error(`Leave ${word} out of the words: there is nobody for it to stand for.`);
  }
  await check?.(gm, action);
  return action;
}

/** @param {GmState} gm @param {Trigger} [trigger] @param {Template} [template] What a new one starts from. */
export function editTrigger(gm, trigger, template) {
  const start = trigger ?? template;
  const when = start?.when ?? usualWhen(offeredEvents(gm)[0]);
  const steps = start ? start.do.map(stepOf) : [{ form: "whisper" }];
  /** A saved trigger never changes unasked. @param {Json} values */
  const suggested = (values) => (trigger ? undefined : firesFor(draftOf(gm, values)));
  openForm({
    title: trigger ? "Edit trigger" : "New trigger",
    verb: "Save",
    discard: trigger ? "Discard your changes?" : "Discard this trigger?",
    values: { name: start?.name, fires: start?.fires, when, steps: { ...steps } },
    fields: (values) => [
      text("name", "Name", { blank: "A cold draught" }),
      choice("fires", "Fires", HOW_OFTEN, { fallback: suggested(values) ?? usualFires(values.when.event) }),
    ],
    extra(values, edit) {
      const draft = draftOf(gm, values, trigger);
      gm.pins = draft.steps.flatMap(({ offer }) => (offer?.works ? pinsOf(gm, offer) : []));
      gm.pinnedThings = [draft.cause, ...draft.steps.flatMap(({ offer }) => offer ?? [])].flatMap(chosenIn);
      return [
        causeSection(gm, draft, (patch) => edit({ when: patch.event ? usualWhen(patch.event) : patch })),
        actionSections(gm, draft, (patch) => edit({ steps: patch })),
        hint("Only what can work here is offered. Zones, doors, guards and other scenes each bring more."),
      ];
    },
    closed() {
      gm.pins = [];
      gm.pinnedThings = [];
      gm.board.redraw();
    },
    async act(values) {
      const draft = draftOf(gm, values, trigger);
      const actions = await actionsOf(gm, draft);
      // A put merges, so whatever no longer applies is cleared by name.
      const keys = Object.keys({ ...when, ...draft.cause.values });
      await gm.put("triggers", trigger?.id ?? gm.freshId(values.name ?? "trigger"), {
        name: values.name ?? null,
        fires: values.fires ?? suggested(values) ?? null,
        when: Object.fromEntries(keys.map((key) => [key, draft.cause.values[key] ?? null])),
        do: actions,
      });
    },
  });
}

/** @param {GmState} gm @param {Draft} draft @param {Edit} edit */
function causeSection(gm, { cause }, edit) {
  const all = withThingButtons(gm, cause.fields, edit);
  const [usual, rare] = [all.filter((field) => !isRare(field)), all.filter(isRare)];
  const narrowed = rare.some(({ key }) => cause.values[key] != null);
  return h(
    ".box.stack",
    { key: "when" },
    fields(usual, cause.values, edit),
    rare.length > 0 && fold("Narrow it further", fields(rare, cause.values, edit), narrowed),
  );
}

/** @param {GmState} gm @param {Draft} draft @param {Edit} edit */
function actionSections(gm, { cause, steps }, edit) {
  const offered = offeredActions(gm, cause.values);
  const items = steps.map(({ key, kept, form, offer }, i) => {
    /** @type {[string, string][]} */
    const forms = Object.entries(ACTION_FORMS)
      .filter(([each]) => each === form || offered.includes(each))
      .map(([each, { label }]) => [each, label]);
    const which = choice("form", i ? "And then" : "Then", forms, { required: true, wide: true });
    const head = offer
      ? fields([which], { form }, (patch) => edit({ [key]: patch }))
      : hint(`“${plainWords(kept.type)}” was written elsewhere. It is kept as it is.`);
    /** @type {Edit} */
    const editForm = (patch) => edit({ [key]: { [form]: patch } });
    const body = offer?.works
      ? fields(withThingButtons(gm, withPickButton(gm, offer, editForm), editForm), offer.values, editForm)
      : offer && callout("trap", `This ${UNFIT}`);
    const remove = iconButton("trash", "Remove this action", () => edit({ [key]: null }));
    return h(".box.stack", { key }, h(".row.level", null, h(".grow", null, head), remove), body);
  });
  const next = Math.max(-1, ...steps.map(({ key }) => Number(key))) + 1;
  const add = () => edit({ [next]: { form: "whisper" } });
  return [items, steps.length < MOST_ACTIONS && button("plus", "Add an action", add, { class: "quiet" })];
}
