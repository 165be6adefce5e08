/** The GM's screen for a scene with no map. The server arranges and judges; this only asks and shows. */

import { keep, LatestAnswer } from "../../store.js";
import { groupOf, listed, titleOf } from "../../things.js";
import { button, callout, empty, hint } from "../../ui/controls.js";
import { openDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { plainMessage } from "../../ui/faults.js";
import { checkForAll, surpriseList } from "../dialogs/dice.js";
import { addTyped } from "../roster/characters.js";
import { showRoster } from "../roster/dialog.js";
import { approvalOffer } from "../roster/offers.js";
import { absentHeroes, callsAway, namesOf, placeHeroes } from "../roster/party.js";
import { rulesMismatch, switchRulesButton } from "../roster/rules.js";
import { askingSwitch, TableDice } from "../table-dice.js";
import { visit } from "./open.js";
import { heroRow } from "./party.js";
import { Words } from "./words.js";

/** @import {Answer, HeroAnswer, SearchMade} from "../../../client/protocol.js" */
/** @import {Json, Token} from "../../types.js" */
/** @import {GmState} from "../state.js" */

export class MaplessScreen {
  /** @type {LatestAnswer<Answer>} */
  #answer = new LatestAnswer();
  /** Those of the latest update. @type {SearchMade[]} */
  searches = [];

  /** @param {GmState} gm */
  constructor(gm) {
    this.gm = gm;
    this.dice = new TableDice(gm);
    this.words = new Words(gm, async (words) => {
      const [answer] = await this.run({ type: "set-situation", ...words });
      this.#answer.value = answer;
      if (words.what)
        requestAnimationFrame(() => document.querySelector(".answer")?.scrollIntoView({ block: "nearest" }));
    });
    gm.client.on("update", (live, events) => {
      if (live === gm.live) this.searches = events.filter((event) => event.type === "search-made");
    });
    keep("play", this, "searches");
  }

  /** Send commands with any dice that are typed. @param {...Json} commands */
  run(...commands) {
    return this.dice.ask(...commands);
  }

  /** How a hero's search has just failed, or its listening gone. @param {string} id */
  searchNotes(id) {
    const notes = this.searches.flatMap(({ listened = [], missed }) => [...listened, ...missed]);
    return notes.filter(({ observer }) => observer === id).map(({ summary }) => summary);
  }

  /** @param {Token} hero */
  search(hero) {
    return this.run({ type: "search", token: hero.id });
  }

  view() {
    const { gm, words } = this;
    const answer = this.#answer.to(gm.version, () => gm.send("who-notices"));
    if (visit.fresh) {
      visit.fresh = false;
      words.begin();
    }
    const { situation, heroes = [] } = answer ?? {};
    const answered = Boolean(situation && !words.draft);
    const present = gm.scene.tokens.filter(({ id, staged }) => !staged && heroes.some(({ token }) => token === id));
    return h(
      "main.no-map",
      null,
      h(".notes", null, this.#notes()),
      words.view(situation),
      h(
        "section.answer.stack",
        { "aria-label": "The party" },
        h("h2", { "aria-live": "polite" }, answered ? headline(gm, heroes) : "The party"),
        present.length > 0 && h(".row.wrap", null, this.#partyActions(present, answered ? situation : undefined)),
        h(
          "ul",
          null,
          heroes.map((hero) => heroRow(this, hero, answered)),
        ),
        answer && this.#recruiting(heroes.length > 0),
      ),
      gm.statusMessages(),
    );
  }

  /** What is amiss, and the way back to each map that the party left. */
  #notes() {
    const { gm } = this;
    const mismatch = rulesMismatch(gm);
    const left = (gm.scenes ?? []).flatMap(({ id, called_away = [] }) => {
      const heroes = gm.heroes.filter(
        (hero) => called_away.includes(hero.id) && Object.hasOwn(hero.tokens, gm.sceneId),
      );
      if (id === gm.sceneId || !heroes.length) return [];
      const back = async () => {
        await gm.callAndRefresh("add-party", { scene: id, characters: heroes.map((hero) => hero.id) });
        await gm.open(id);
      };
      const text = `${namesOf(heroes)} ${heroes.length > 1 ? "were" : "was"} called away from ${gm.sceneName(id)}.`;
      const kept = " Any light, Hide or condition stays there, so set it again below if it counts here.";
      return callout("map", h("p", null, text, kept), button("undo", "Put back as they stood", back));
    });
    return [
      this.#answer.error && callout("trap", plainMessage(this.#answer.error)),
      mismatch && callout("die", h("p", null, mismatch), switchRulesButton(gm)),
      left,
      approvalOffer(gm),
    ];
  }

  /** @param {Token[]} present @param {Answer["situation"]} situation */
  #partyActions(present, situation) {
    const { gm } = this;
    const searchAll = () => {
      const order = this.dice.rollersFirst(present.map(({ id }) => id));
      const leaders = new Map(
        order.toReversed().map((id) => [groupOf(present.find((each) => each.id === id) ?? { id }), id]),
      );
      const listening = Boolean(situation?.door);
      return this.run(...[...leaders.values()].map((token) => ({ type: "search", token, group: true, listening })));
    };
    const surprise = () => this.#askSurprise();
    return [
      situation &&
        (situation.door ? button("ear", "All listen", searchAll) : button("search", "All search", searchAll)),
      situation?.what === "creature" && button("sword", "Surprise?", surprise),
      button("die", "Check for everyone…", () => checkForAll(gm, present)),
      askingSwitch(),
    ];
  }

  /** Asking changes nothing, and starting the combat then rolls the same. */
  #askSurprise() {
    const { gm, dice } = this;
    const start = { type: "start-combat" };
    openDialog("Surprise", (close) => {
      const preview = dice.preview([start]);
      const begin = () => dice.send(start).then(close);
      return [
        hint(
          gm.scene.round ? "A fight has begun already." : "If a fight began now. The players have been told nothing.",
        ),
        preview && surpriseList(gm, Object(preview.result).results[0].creatures),
        dice.rows(preview?.rolls),
        h("footer", null, button("sword", "Start combat", begin), button(null, "Done", close, { class: "primary" })),
      ];
    });
  }

  /** Ways to more heroes. @param {boolean} anyHere */
  #recruiting(anyHere) {
    const { gm } = this;
    const absent = absentHeroes(gm);
    const bring = () => placeHeroes(gm, absent);
    const effect = callsAway(gm, absent);
    const buttons = h(
      ".row.wrap",
      null,
      absent.length > 0 && button("people", `Bring ${namesOf(absent)}`, bring, { class: "primary" }),
      button("plus", "Add a hero…", () => addTyped(gm, true)),
      button("flag", "Rules and roster…", () => showRoster(gm), { class: "quiet" }),
    );
    const warning = effect && hint(`That ${effect}. They can be put back as they stood.`);
    if (anyHere || absent.length) return [buttons, warning];
    const advice = `Type a name and a score for each, or bring players’ files to the roster. The rules are ${gm.system?.title}.`;
    return empty("people", "No heroes yet", hint(advice), buttons);
  }
}

/** The answer in a line. @param {GmState} gm @param {HeroAnswer[]} heroes */
function headline({ scene }, heroes) {
  /** @param {string[]} levels @param {string} one @param {string} many */
  const clause = (levels, one, many) => {
    const having = heroes.filter(({ notices }) => notices && levels.includes(notices.level));
    return having.length
      ? `${listed(having.map(({ token }) => titleOf(scene, token)))} ${having.length > 1 ? many : one}`
      : [];
  };
  const clauses = [
    clause(["located", "seen"], "notices", "notice"),
    clause(["aware"], "senses something", "sense something"),
  ];
  return clauses.flat().join("; ") || "Nobody notices";
}
