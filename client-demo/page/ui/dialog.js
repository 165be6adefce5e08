/** Modal dialogs. The browser traps focus, closes them on Escape and gives focus back. */

import { keep, keepCurrent, redraw } from "../store.js";
import { button, iconButton } from "./controls.js";
import { h, render } from "./dom.js";
import { isAllSaved } from "./drafts.js";
import { showingErrors } from "./errors.js";
import { fields, merge } from "./fields.js";
import { unlessBusy } from "./unless-busy.js";

/** @import {Child} from "./dom.js" */
/** @import {Field} from "./fields.js" */

/** The dialogs that are closed only for now. @type {WeakSet<HTMLDialogElement>} */
const aside = new WeakSet();

/**
 * Show `body`, kept current, until it is closed.
 * @param {string} title @param {(close: () => void) => Child} body @param {() => unknown} [closed]
 * @param {(close: () => void, dialog: Element) => unknown} [leave] What Escape and the corner button do, if not just close it.
 */
export function openDialog(title, body, closed, leave) {
  const dialog = document.createElement("dialog");
  const close = () => dialog.close();
  const dismiss = () => {
    if (!leave) return close();
    // A box reports what is typed in it when it is left.
    const focused = document.activeElement;
    dialog.focus();
    if (focused instanceof HTMLElement) focused.focus();
    return leave(close, dialog);
  };
  /** @param {Event} event */
  const backOut = (event) => {
    event.preventDefault();
    event.stopPropagation();
    showingErrors(dialog, dismiss);
  };
  if (leave) {
    dialog.tabIndex = -1;
    dialog.oncancel = (event) => event.target === dialog && backOut(event);
  }
  // A browser lets `cancel` be refused only once running, and may close a dialog along with the one over it.
  if (leave || document.querySelector("dialog[tabindex]"))
    dialog.addEventListener("keydown", (event) => event.key === "Escape" && backOut(event));
  dialog.setAttribute("aria-label", title);
  document.getElementById("dialogs")?.append(dialog);
  const content = document.createElement("div");
  dialog.append(content);
  const stop = keepCurrent(
    () =>
      (dialog.open || !content.firstChild) &&
      render(
        content,
        h("h2", null, title),
        h(".stack", null, body(close)),
        iconButton("close", "Close", dismiss, { class: "corner", "data-tip": null }),
      ),
  );
  dialog.onclose = () => {
    if (dialog.open || aside.has(dialog)) return;
    stop();
    dialog.remove();
    if (closed) showingErrors(document.body, closed);
  };
  dialog.showModal();
  return close;
}

/**
 * Take a dialog off the page, with all that is typed in it. It is not drawn meanwhile.
 * @param {HTMLDialogElement} dialog
 * @returns {(wanted: boolean) => void} Brings it back as it was, or ends it if it is no longer wanted.
 */
export function setAside(dialog) {
  const { parentElement, scrollTop } = dialog;
  const focused = document.activeElement;
  aside.add(dialog);
  dialog.close();
  dialog.remove();
  return (wanted) => {
    aside.delete(dialog);
    parentElement?.append(dialog);
    dialog.showModal();
    if (!wanted) return dialog.close();
    if (focused instanceof HTMLElement) focused.focus();
    dialog.scrollTop = scrollTop;
    redraw();
  };
}

/**
 * A dialog that collects values and acts on them. It closes when `act` succeeds, unless that returns a view to
 * keep current in the form's place. With `discard`, that question is asked before Escape throws edits away.
 * @param {{
 *   title: string, verb: string, intro?: Child, values?: any, danger?: boolean,
 *   fields?: Field[] | ((values: any) => Field[]), extra?: (values: any, edit: (patch: any) => void) => Child,
 *   act: (values: any) => Promise<(() => Child) | Child | void>, closed?: () => void, discard?: string,
 * }} form
 */
export function openForm(form) {
  /** @type {{values: any, outcome: (() => Child) | Child | void}} */
  const own = keep("page", { values: form.values ?? {}, outcome: undefined });
  const submit = unlessBusy(async (/** @type {() => void} */ close) => {
    own.outcome = await form.act(own.values);
    if (!own.outcome) close();
  });
  /** @param {any} patch */
  const edit = (patch) => {
    own.values = merge(own.values, patch);
  };
  /** @param {() => void} close */
  const body = (close) => {
    const { values, outcome } = own;
    if (outcome) {
      const done = h("footer", null, button(null, "Done", close, { class: "primary" }));
      return [typeof outcome === "function" ? outcome() : outcome, done];
    }
    /** @param {Event} event */
    const onsubmit = (event) => {
      event.preventDefault();
      return submit(close);
    };
    const specs = typeof form.fields === "function" ? form.fields(values) : (form.fields ?? []);
    return h(
      "form.stack",
      { onsubmit },
      form.intro && h("p.hint", null, form.intro),
      fields(specs, values, edit),
      form.extra?.(values, edit),
      h(
        "footer",
        null,
        button(null, "Cancel", close, { class: "quiet" }),
        button(null, form.verb, null, { type: "submit", class: form.danger ? "danger" : "primary" }),
      ),
    );
  };
  const untouched = JSON.stringify(own.values);
  /** @param {() => void} close */
  const leave = (close) =>
    own.outcome || JSON.stringify(own.values) === untouched
      ? close()
      : confirmFirst(form.discard ?? "", "What you have written is not saved.", "Discard", async () => close());
  openDialog(form.title, body, form.closed, form.discard ? leave : undefined);
}

/** Closes a dialog whose fields save as they are edited, unless one of them is not saved. @param {() => void} close */
export function doneButton(close) {
  /** @param {Event & {currentTarget: Element}} event */
  const finish = async (event) => (await isAllSaved(event.currentTarget.closest("dialog"))) && close();
  return button(null, "Done", finish, { class: "primary" });
}

/** Ask before something that cannot be undone. @param {string} title @param {string} intro @param {string} verb @param {() => Promise<unknown>} act */
export function confirmFirst(title, intro, verb, act) {
  openForm({ title, intro, verb, danger: true, act: async () => void (await act()) });
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}
