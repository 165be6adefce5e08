/** The few words that stand for a map. Before the question is asked they are a draft; after, each change is sent. */

import { keep, LatestAnswer } from "../../store.js";
import { isHiding, itemOf } from "../../things.js";
import { button, hint, segments } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { isAllSaved } from "../../ui/drafts.js";
import { fields, number } from "../../ui/fields.js";
import { NOISES } from "../presets.js";
import { COUNT_FIRST, nearName } from "../roster/names.js";
import { characterCalled } from "../roster/party.js";

/** @import {Creatures, Situation} from "../../../client/protocol.js" */
/** @import {Json, Scene} from "../../types.js" */
/** @import {Child} from "../../ui/dom.js" */
/** @import {GmState} from "../state.js" */

const FIRST = { what: "creature", hiding: true, distance: "near", cover: "if-needed", door: false, moving: false };
const OF_CREATURES = ["name", "hiding", "cover", "moving", "noise", "loudness"];

/** @type {Record<string, [any, string][]>} */
const CHOICES = {
  what: [
    ["creature", "A creature"],
    ["trap", "A trap"],
    ["secret-door", "A secret door"],
    ["clue", "A clue"],
  ],
  hiding: [
    [true, "Hiding"],
    [false, "Not hiding"],
  ],
  distance: [
    ["near", "Near"],
    ["far", "Far"],
  ],
  light: [
    ["bright", "Lit"],
    ["dim", "Dim"],
    ["dark", "Dark"],
  ],
  cover: [
    ["if-needed", "If needed"],
    ["three-quarters", "In cover"],
    ["half", "Half cover"],
    ["none", "In the open"],
  ],
  door: [
    [false, "No door"],
    [true, "Behind a door"],
  ],
  moving: [
    [false, "Still"],
    [true, "Moving"],
  ],
  noise: [
    [0, "None"],
    ...Object.entries(NOISES).map(([name, { range }]) => /** @type {[any, string]} */ ([range, name])),
  ],
};

export class Words {
  /** The question that has yet to be asked, if one is being put together. @type {Json | undefined} */
  draft;
  /** Whether the cover in play may be the GM's own choice. */
  coverChosen = true;
  /** What the next draft starts from. @type {Json} */
  #last = FIRST;
  /** @type {LatestAnswer<Creatures>} */
  #matches = new LatestAnswer();

  /** @param {GmState} gm @param {(words: Json) => Promise<unknown>} send Gives `set-situation` with these words. */
  constructor(gm, send) {
    this.gm = gm;
    this.send = send;
    keep("scene", this, "draft");
    keep("play", this, "coverChosen");
  }

  /** Start a new question, which is like the last. @param {Json} [patch] */
  begin(patch) {
    this.draft = { ...this.#last, total: undefined, ...patch };
  }

  /** @param {Situation | null | undefined} situation */
  view(situation) {
    const { gm, draft } = this;
    const standing = situation && !draft ? inPlay(gm.scene, situation) : undefined;
    /** @type {Json} */
    const words = { light: gm.scene.ambient ?? "bright", noise: 0, ...(standing ?? draft ?? this.#last) };
    /** @param {Json} patch */
    const set = (patch) => {
      if (patch.cover) this.coverChosen = true;
      if (standing) return patch.what ? this.begin(patch) : this.send(patch);
      this.draft = { ...(this.draft ?? this.#last), ...patch };
      return undefined;
    };
    /** @param {string} key @param {string} label @param {Child} [more] */
    const line = (key, label, more) => {
      const options = CHOICES[key].filter(([value]) => !(standing && value === "if-needed"));
      const chosen = options.findIndex(([value]) => value === words[key]);
      const picker = segments(
        label,
        options.map(([, text], i) => [String(i), text]),
        String(chosen),
        (i) => Number(i) !== chosen && set({ [key]: options[Number(i)][0] }),
      );
      return h(".word", { key }, h("span", null, label), h(".row", null, picker, more));
    };
    /** @param {string} key @param {string} label @param {string} blank @param {unknown} [cleared] */
    const box = (key, label, blank, cleared) =>
      fields(
        [number(key, label, { blank, eager: !standing })],
        { [key]: typeof words[key] === "number" ? words[key] : undefined },
        (patch) => set({ [key]: patch[key] ?? cleared }),
      );
    const creature = words.what === "creature";
    const total = gm.system?.totals && (words.hiding || !creature);
    const totalBox = total && box("total", creature ? "Its Hide" : "Its DC", "Roll it");
    return h(
      "section.words",
      { "aria-label": "The situation" },
      line("what", "There is", !creature && totalBox),
      creature && [this.#whichCreature(words, standing, set), line("hiding", "It is", totalBox)],
      line("distance", "How far", box("distance", "Feet", String(standing?.feet ?? ""), "near")),
      line("light", "Light"),
      creature && [line("cover", "Cover"), words.hiding && this.#coverNote(words.cover, Boolean(standing))],
      line("door", "Door"),
      creature && [
        line("moving", "Pace"),
        line("noise", "Noise", gm.ruleset === "per-netbook" && words.noise > 0 && box("loudness", "Decibels", "dB")),
      ],
      h("footer.row.wrap", null, this.#buttons(Boolean(situation), Boolean(standing))),
    );
  }

  /** @param {string} cover @param {boolean} asked */
  #coverNote(cover, asked) {
    if (cover === "if-needed") return hint("It gets cover only if it could not hide without.");
    const given = asked && cover === "three-quarters" && !this.coverChosen;
    return given && hint("It was put in cover, as it could not hide from everyone without.");
  }

  /** @param {Json} words @param {Json | undefined} standing @param {(patch: Json) => unknown} set */
  #whichCreature({ name = "" }, standing, set) {
    const { gm } = this;
    const question = { text: name.replace(COUNT_FIRST, ""), ruleset: gm.ruleset };
    const found = name && !standing ? this.#matches.to(question, () => gm.call("find-creatures", question)) : undefined;
    const names = new Set(found?.creatures.filter(({ hero }) => !hero).map((each) => each.name));
    const oninput = (/** @type {any} */ { target }) => (standing ? this.begin : set).call(this, { name: target.value });
    const props = { value: name, list: "creature-names", autocomplete: "off", maxlength: 200, oninput };
    return h(
      "label.word",
      { key: "name" },
      h("span", null, "Which"),
      h("input", { ...props, placeholder: "Something, or a name such as Goblin" }),
      h(
        "datalist",
        { id: "creature-names" },
        [...names].map((value) => h("option", { value })),
      ),
    );
  }

  /** @param {boolean} exists There is a situation in play. @param {boolean} shown */
  #buttons(exists, shown) {
    const back = () => {
      this.draft = undefined;
    };
    const over = () => this.send({ what: "nothing" });
    const another = () => this.begin();
    if (shown) return [button("plus", "Something else", another), button(null, "It is gone", over, { class: "quiet" })];
    const ask = () => this.#ask();
    return [
      button("eye", "Who notices?", ask, { class: "primary" }),
      exists && button(null, "Back to the last one", back, { class: "quiet" }),
    ];
  }

  /** The creature that is meant by any part of a name, as in the Creature tool. @param {string} typed */
  async #meant(typed) {
    const { gm } = this;
    if (characterCalled(gm, typed)) return { name: typed, count: 1 };
    const [text, count] = [typed.replace(COUNT_FIRST, ""), Number(COUNT_FIRST.exec(typed)?.[1] ?? 1)];
    if (!text) return { name: undefined, count };
    const { creatures } = await gm.call("find-creatures", { text, ruleset: gm.ruleset });
    const names = creatures.filter(({ hero }) => !hero).map(({ name }) => name);
    const name = names.find((each) => each.toLowerCase() === text.toLowerCase()) ?? names[0];
    if (name) return { name, count };
    const near = await nearName(gm, text, gm.ruleset);
    throw new Error(`There is no creature called “${text}”.${near ? ` Did you mean ${near}?` : ""}`);
  }

  async #ask() {
    if (!(await isAllSaved(document.querySelector(".words")))) return;
    const draft = this.draft ?? this.#last;
    const creature = draft.what === "creature";
    const { name, count } = await this.#meant(creature ? (draft.name ?? "").trim() : "");
    const words = { ...draft, name };
    const unwanted = creature ? [] : [...OF_CREATURES];
    if (!this.gm.system?.totals || (creature && !draft.hiding)) unwanted.push("total");
    await this.send(Object.fromEntries(Object.entries(words).filter(([key]) => !unwanted.includes(key))));
    if (count > 1) this.gm.toast(`With no map there is one creature at a time, so one stands for all ${count}.`);
    const { light, total, ...kept } = draft;
    this.#last = kept;
    this.coverChosen = draft.cover !== "if-needed";
    this.draft = undefined;
  }
}

/** The words of the situation in play. @param {Scene} scene @param {Situation} situation @returns {Json} */
function inPlay(scene, situation) {
  const item = itemOf(scene, situation.subject);
  const words = { ...situation, distance: situation.named_distance ?? situation.distance, feet: situation.distance };
  if (item?.kind !== "tokens") return { ...words, total: Object(item?.thing).concealment };
  const { name, hide } = item.thing;
  return { ...words, hiding: isHiding(item.thing), total: hide, name: name === "Something" ? "" : name };
}
