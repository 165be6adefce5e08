/** The tabs beside the map. */

import { keep } from "../../store.js";
import { h } from "../../ui/dom.js";
import { HeldFinds } from "../held-finds.js";
import { inspector } from "../inspector/inspector.js";
import { triggerList } from "../triggers/list.js";
import { AwarenessPanel } from "./awareness.js";
import { FeedPanel } from "./feed.js";
import { HistoryPanel } from "./history.js";
import { ThingsPanel } from "./things.js";

/** @import {GmState} from "../state.js" */
/** @import {Clock} from "../time/clock.js" */

const narrow = matchMedia("(width < 760px)");

export class Sidebar {
  #own = keep("page", { shown: 0 });

  /** @param {GmState} gm @param {Clock} clock */
  constructor(gm, clock) {
    this.gm = gm;
    this.clock = clock;
    this.held = new HeldFinds(gm);
    const feed = new FeedPanel(gm);
    // On a narrow screen, the inspector covers the tabs.
    gm.isInFeed = (sentence) =>
      this.#own.shown === 0 && !(narrow.matches && gm.selected.length) && feed.passesFilter(sentence);
    this.tabs = [
      { name: "Feed", panel: feed },
      { name: "Awareness", panel: new AwarenessPanel(gm) },
      { name: "History", panel: new HistoryPanel(gm) },
      { name: "Triggers", panel: { view: () => triggerList(gm) } },
      { name: "Things", panel: new ThingsPanel(gm) },
    ];
  }

  /** For a scene with no map. */
  feedOnly() {
    return h("aside.sidebar", null, this.held.view(), h(".panel.stack", { key: "feed" }, this.tabs[0].panel.view()));
  }

  view() {
    const { tabs } = this;
    /** @param {number} index */
    const show = (index) => {
      this.#own.shown = (index + tabs.length) % tabs.length;
      document.getElementById(`tab-${this.#own.shown}`)?.focus();
    };
    /** @param {KeyboardEvent} event */
    const onkeydown = ({ key }) => {
      if (key === "ArrowRight" || key === "ArrowLeft") show(this.#own.shown + (key === "ArrowRight" ? 1 : -1));
    };
    const heads = tabs.map(({ name }, i) => {
      const on = i === this.#own.shown;
      const props = { id: `tab-${i}`, role: "tab", "aria-selected": on, tabindex: on ? 0 : -1, onclick: () => show(i) };
      return h("button", props, name);
    });
    const { name, panel } = tabs[this.#own.shown];
    return h(
      "aside.sidebar",
      { inert: this.gm.pickingSpot },
      this.held.view(),
      this.clock.stopNote(),
      h(".tabs", { role: "tablist", onkeydown }, heads),
      h(".panel.stack", { role: "tabpanel", key: name, "aria-label": name }, panel.view()),
      this.gm.board.tool.panel?.() ?? inspector(this.gm),
    );
  }
}
