/** The campaign's dialog: its name and rules, its heroes, and the GM's own monsters. */

import { keep } from "../../store.js";
import { listed, titleOf } from "../../things.js";
import { button, callout, chooseFiles, hint, iconButton } from "../../ui/controls.js";
import { confirmFirst, openDialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { fields, text } from "../../ui/fields.js";
import { account } from "../dialogs/creature.js";
import { rulesField } from "../dialogs/scene.js";
import { invite } from "../dialogs/seats.js";
import { addFiles, addFromBestiary, addPasted, addTyped } from "./characters.js";
import { editCharacter } from "./editor.js";
import { lacksStats, missingStatsWarning } from "./missing-stats.js";
import {
  characterName,
  isHere,
  namesake,
  namesOf,
  playingElsewhere,
  putBackButton,
  saveAsHeroes,
  unsavedParty,
} from "./party.js";
import { placePartyButton } from "./placing.js";
import { rulesMismatch, switchRulesButton } from "./rules.js";

/** @import {CharacterEntry} from "../../../client/protocol.js" */
/** @import {GmState} from "../state.js" */
/** @import {News} from "./characters.js" */

/** The one that was opened last. @type {RosterDialog | undefined} */
let shown;

export const isRosterOpen = () => Boolean(document.querySelector("dialog[open] .roster"));

/** Open the dialog, unless it is open, and add any character files to it. @param {GmState} gm @param {File[]} [files] */
export async function showRoster(gm, files = []) {
  if (!shown || !isRosterOpen()) {
    const dialog = new RosterDialog(gm);
    shown = dialog;
    openDialog("Campaign", (close) => dialog.view(close));
  }
  await (files.length ? shown.take(files) : gm.refresh());
}

class RosterDialog {
  /** What came of the characters that were last added. @type {News[]} */ news = [];
  /** How many lots of files are being read, or waiting their turn. */ reading = 0;
  /** @type {Promise<unknown>} */ #lastLot = Promise.resolve();

  /** @param {GmState} gm */
  constructor(gm) {
    this.gm = gm;
    keep("page", this, "news", "reading");
  }

  /** @param {File[]} files @param {boolean} [hero] */
  async take(files, hero) {
    if (!files.length) return;
    if (!this.reading++) this.#tell([]);
    const read = async () => this.#tell([...this.news, ...(await addFiles(this.gm, files, hero))]);
    this.#lastLot = this.#lastLot.then(read, read);
    await this.#lastLot.finally(() => {
      this.reading--;
    });
  }

  /** @param {News[]} news */
  #tell(news) {
    this.news = news;
  }

  /** Takes a drop before the page does, which would look for maps. @param {DragEvent} event */
  async #drop(event) {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (!files.length) return;
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.remove("dropping");
    await this.take(files);
  }

  /** @param {() => void} close */
  view(close) {
    const { gm } = this;
    const mismatch = rulesMismatch(gm);
    const place = placePartyButton(gm, { class: "primary" });
    return h(
      ".roster.stack",
      { ondrop: (/** @type {DragEvent} */ event) => this.#drop(event) },
      this.#settings(),
      mismatch && callout("die", h("p", null, mismatch), switchRulesButton(gm)),
      this.reading > 0 && h("progress", { "aria-label": "Reading" }),
      this.news.length > 0 &&
        h(
          ".news",
          { role: "status" },
          this.news.map((news) => this.#newsItem(news)),
        ),
      this.#section(true),
      this.#section(false),
      h(
        "footer",
        null,
        putBackButton(gm),
        place,
        button(null, "Done", close, { key: "done", class: !place && "primary" }),
      ),
    );
  }

  /** @param {News} news */
  #newsItem(news) {
    const { text, details = [], failed, answers } = news;
    if (failed) return callout("trap", text);
    if (answers) {
      /** @param {() => Promise<News>} act */
      const answer = async (act) => {
        const outcome = await act();
        this.#tell(this.news.map((each) => (each === news ? outcome : each)));
      };
      const buttons = answers.map(([label, act], i) =>
        button(null, label, () => answer(act), { class: !i && "primary" }),
      );
      return callout("help", h("p", null, text), h(".row.wrap", null, buttons));
    }
    const saved = this.gm.campaign.characters.find(({ id }) => id === news.character);
    return [
      details.length
        ? h("details", null, h("summary", null, text, h("small", null, " What was read…")), account(details))
        : h("p", null, text),
      saved && lacksStats(saved.figures) && missingStatsWarning(characterName(saved), () => this.#edit(saved)),
    ];
  }

  /** @param {CharacterEntry} character */
  #edit(character) {
    editCharacter(this.gm, character, (text, details) => this.#tell([{ text, details, character: character.id }]));
  }

  #settings() {
    const { gm } = this;
    const { name, ruleset, chosen } = gm.campaign;
    const rules = {
      ...rulesField(gm),
      fallback: undefined,
      blank: gm.heroes.length ? "Not chosen" : "As the first heroes’ files say",
      wide: false,
      hint: "New and imported scenes follow it.",
    };
    return fields(
      [text("name", "Name", { hint: "Players see it." }), rules],
      { name, ruleset: chosen ? ruleset : null },
      (patch) => gm.callAndRefresh("set-campaign", patch),
    );
  }

  /** @param {boolean} hero */
  #section(hero) {
    const { gm } = this;
    const title = hero ? "Heroes" : "Your monsters";
    const rows = gm.campaign.characters.filter((each) => each.hero === hero).map((each) => this.#row(each));
    const advice = hero
      ? "Drop your players’ files here, all at once: D&D Beyond, Pathbuilder or Foundry."
      : "The Creature tool finds these before the bestiary’s.";
    const choose = async () => this.take(await chooseFiles(""), hero);
    return h(
      "section.stack",
      { key: title, "aria-label": title },
      h("h4", null, title),
      rows.length ? h("ul.rows", null, rows) : hint(advice),
      h(
        ".row.wrap",
        null,
        button("upload", "Choose files…", choose),
        button("copy", "Paste…", () => addPasted(gm, hero, (news) => this.#tell(news))),
        button("search", "From the bestiary…", () => addFromBestiary(gm, hero)),
        button("pencil", "Type one in…", () => addTyped(gm, hero)),
      ),
      hero && savePartyOffer(gm),
    );
  }

  /** @param {CharacterEntry} character */
  #row(character) {
    const { gm } = this;
    const { id, hero, resting, summary } = character;
    const name = characterName(character);
    const rest = () => gm.callAndRefresh("put-character", { character: id, resting: !resting });
    return h(
      "li.row",
      { key: id, class: resting && "resting" },
      h(
        ".grow",
        null,
        h("p", null, name),
        h("small", null, summary),
        hero && h("small", null, standing(gm, character)),
      ),
      hero && [
        button(null, "Invite", () => invite(gm, [], [id]), {
          "aria-label": `Invite a player for ${name}`,
          class: "quiet",
        }),
        iconButton("moon", `Rest ${name}`, rest, { "aria-pressed": resting }),
      ],
      iconButton("pencil", `Edit ${name}`, () => this.#edit(character)),
      iconButton("trash", `Delete ${name}`, () => confirmDeleting(gm, character)),
    );
  }
}

/** Who plays a hero, and where. @param {GmState} gm @param {CharacterEntry} hero */
function standing(gm, hero) {
  const elsewhere = playingElsewhere(gm, [hero]);
  const facts = [
    hero.seats.length ? `Held by ${listed(hero.seats)}` : "No player yet",
    isHere(gm, hero) && "in this scene",
    elsewhere && `in play in ${elsewhere}`,
    hero.resting && "resting, so not placed with the party",
  ];
  return facts.filter(Boolean).join(" · ");
}

/** @param {GmState} gm */
function savePartyOffer(gm) {
  const tokens = unsavedParty(gm);
  if (!tokens.length) return null;
  const names = listed(tokens.map(({ id }) => titleOf(gm.scene, id)));
  const known = tokens.flatMap((token) => namesake(gm, token) ?? []);
  const note = known.length > 0 && ` Saving gives ${namesOf(known)} the roster’s figures.`;
  const save = () => saveAsHeroes(gm, tokens);
  return h(
    ".row",
    { key: "unsaved" },
    h("p.hint.grow", null, `In this scene only: ${names}.`, note),
    button("people", "Save to the roster", save),
  );
}

/** @param {GmState} gm @param {CharacterEntry} character */
function confirmDeleting(gm, character) {
  confirmFirst(
    `Delete ${characterName(character)}?`,
    `It leaves the roster for good. Wherever it stands, it stays as an ordinary creature${character.hero ? ", with its players" : ""}.`,
    "Delete",
    () => gm.callAndRefresh("delete-character", { character: character.id }),
  );
}
