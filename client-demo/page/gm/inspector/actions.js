/** What the GM can have one creature, or several, do. */

import { describe, nameOf } from "../../../client/wording.js";
import { closedDoorInReach } from "../../map/walls.js";
import { peekButton } from "../../peek.js";
import { groupOf, isHiding, titleOf } from "../../things.js";
import { totalRow, totals, WHOLE_TOTAL, withTotal } from "../../typed-roll.js";
import { button, fold, hint, menu } from "../../ui/controls.js";
import { openForm } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { commandFields } from "../command-fields.js";
import { attempt, makeCheck, startCombat } from "../dialogs/dice.js";
import { rollUpToken } from "../dialogs/roll-up.js";
import { transfer } from "../dialogs/scene.js";
import { giveButton, invite } from "../dialogs/seats.js";
import { rivalsOf } from "../hiding-map.js";
import { saveAsMonster } from "../roster/characters.js";
import { replaceFiguresButton } from "../roster/figures.js";
import { namesake, saveAsHeroes } from "../roster/party.js";
import { askingSwitch, TableDice } from "../table-dice.js";
import { aim } from "../tools/aim.js";
import { makeNoise } from "../tools/noise.js";
import { stillNoticed } from "./still-noticed.js";

/** @import {Results} from "../../../client/protocol.js" */
/** @import {Json, PlacedToken, Token} from "../../types.js" */
/** @import {GmState} from "../state.js" */

/** The events that say how a roll went. */
const ROLLS = ["creature-hid", "hide-failed", "search-made", "diversion-created"];
const MOST_IN_TOAST = 3;
const MOST_UNFOLDED = 6;

/** @param {GmState} gm @param {PlacedToken} token */
export function tokenActions(gm, token) {
  const { id } = token;
  /** @param {Json} [more] */
  const hide = async (more) => {
    const result = await roll(gm, "hide", id, more).catch((error) => {
      throw error.code === "cannot-hide" ? new Error(`${error.message} Ambush hides it anyway.`) : error;
    });
    if (more?.object) gm.toast(`Hidden, with a total of ${result.total}.`);
  };
  /** @param {Json} [more] */
  const search = (more) => roll(gm, "search", id, more);
  /** @param {Json} [how] */
  const attack = (how) =>
    aim(gm, "Click the target, or a spot to guess at", async (at, item) => {
      const mark = item?.kind === "tokens" ? { target: item.thing.id } : { at };
      gm.toast(howToRoll(await gm.send("attack", { token: id, ...how, ...mark })));
    });
  /** @param {string} prompt @param {(id: string) => unknown} act */
  const aimAtThing = (prompt, act) => () =>
    aim(gm, prompt, (_, item) => {
      if (!item) throw new Error("There is nothing there.");
      return act(item.thing.id);
    });
  /** @param {string} subject */
  const pointOut = async (subject) => {
    await gm.send("point-out", { token: id, subject });
    gm.toast(`${titleOf(gm.scene, id)} points out ${nameOf(gm.scene, subject)} to allies in sight.`);
  };
  const ways = commandFields(gm, "hide");
  const typed = () => totalRow(gm.system, id, titleOf(gm.scene, id));
  const hideOtherwise = () =>
    openForm({ title: "Hide another way", verb: "Hide", fields: ways, extra: typed, act: hide });
  const look = () => {
    gm.viewAs = { name: titleOf(gm.scene, id), tokens: [id] };
  };
  const saveAsHero = async () => {
    await saveAsHeroes(gm, [token]);
    gm.toast(`${titleOf(gm.scene, id)} is now a hero of the roster.`);
  };
  const kin = gm.scene.tokens.filter((other) => groupOf(other) === groupOf(token)).map((other) => other.id);
  const more = [
    isHiding(token) && button("hide", "Hide anew", () => hide()),
    ways.length > 0 && button("hide", "Hide another way…", hideOtherwise),
    button("search", "Search a spot", () => aim(gm, "Click the spot to search", (at) => search({ at }))),
    kin.length > 1 && button("search", "Search as a group…", () => searchAsGroup(gm, id)),
    button("sword", "Ranged attack", () => attack({ ranged: true })),
    isHiding(token) && button("sword", "Ranged attack that misses", () => attack({ ranged: true, hit: false })),
    button("pointer", "Point out a creature", aimAtThing("Click the creature", pointOut)),
    button("die", "Try something unnoticed…", () => attempt(gm, token)),
    gm.system?.totals &&
      button(
        "clue",
        "Hide an object",
        aimAtThing("Click a trap, clue or secret door", (object) => hide({ object })),
      ),
    rollUpToken(gm, token),
    h("hr"),
    button("eye", "See through its eyes", look),
    kin.length > 1 && button("people", "Select its group", () => gm.select(kin)),
    stageButton(gm, [token]),
    button("stairs", "Send to another scene…", () => transfer(gm, [id])),
    giveButton(gm, token),
    button("person", "Give to a new player…", () => invite(gm, [id])),
    h("hr"),
    replaceFiguresButton(gm, [id]),
    !token.character &&
      button("flag", namesake(gm, token) ? "Make it the hero of that name" : "Save as a hero", saveAsHero),
    !token.character && button("flag", "Save as your own monster…", () => saveAsMonster(gm, token)),
  ];
  return [
    token.character && h("small", null, "A hero of the roster: edits to its figures count in every scene."),
    h(
      ".token-actions",
      null,
      isHiding(token)
        ? button("eye", "Unhide", () => gm.send("unhide", { token: id }))
        : button("hide", "Hide", () => hide()),
      button("trap", "Ambush", () => ambush(gm, [token]), {
        title: "Hide even in plain view, behind cover that the map does not show",
      }),
      button("search", "Search", () => search()),
      button("sword", "Attack", () => attack()),
      button("noise", "Noise", () => makeNoise(gm, { token: id })),
      button("die", "Check", () => makeCheck(gm, token), {
        disabled: !Object.keys(gm.system?.checks ?? {}).length,
      }),
      peekButton(gm, token),
      closedDoorInReach(gm.scene, token) &&
        button("ear", "Listen", () => search({ listening: true }), { key: "listen" }),
    ),
    gm.system?.name === "pf2e" && h(".row", null, pathfinderActions(gm, token)),
    typed(),
    askingSwitch(),
    h(
      ".row",
      null,
      button("squares", "Where can it hide?", () => showHidingMap(gm, token), {
        class: "grow",
        "aria-pressed": gm.hiding?.token === id,
      }),
      menu("more", null, "More", more),
    ),
  ];
}

/** @param {GmState} gm @param {Token} token */
function pathfinderActions(gm, { id }) {
  const takeCover = async () => {
    const { events } = await gm.gathering(() => gm.send("take-cover", { token: id }));
    gm.toast(describe(events).find(({ type }) => type === "cover-taken")?.text ?? "");
  };
  const divert = () => roll(gm, "create-diversion", id);
  return [button("wall", "Take Cover", takeCover, { class: "grow" }), button("speech", "Create a Diversion", divert)];
}

/** @param {GmState} gm @param {Token[]} tokens */
export function groupActions(gm, tokens) {
  const ids = tokens.map(({ id }) => id);
  const hiders = tokens.filter(isHiding).map(({ id }) => ({ type: "unhide", token: id }));
  return [
    button("hide", "Set an ambush", () => ambush(gm, tokens), { class: "primary" }),
    ambushRolls(gm, tokens),
    hiders.length > 0 && button("eye", "Stop hiding", () => gm.send("batch", { commands: hiders })),
    !gm.scene.round && button("sword", "Start combat…", () => startCombat(gm)),
    stageButton(gm, tokens),
    button("stairs", "Send to another scene…", () => transfer(gm, ids)),
    replaceFiguresButton(gm, ids),
  ];
}

/** @param {Token} token */
const hideTotal = ({ hide }) => (typeof hide === "number" ? hide : undefined);

/** While any total is typed, the others who hide already keep theirs. @param {Token[]} tokens */
const isCorrecting = (tokens) => tokens.some(({ id }) => totals.ids.includes(id));

/** @param {GmState} gm @param {Token[]} tokens */
function ambushRolls(gm, tokens) {
  const correcting = isCorrecting(tokens);
  /** @param {Token} token */
  const row = (token) => {
    const [name, now] = [titleOf(gm.scene, token.id), hideTotal(token)];
    const stays = correcting && !totals.ids.includes(token.id);
    const note = now === undefined ? WHOLE_TOTAL : stays ? `Keeps its total of ${now}` : `Its total is now ${now}`;
    return totals.totalRow(token.id, name, { label: `Total for ${name}`, note });
  };
  const rows = gm.system?.totals
    ? tokens.map(row)
    : hint("Only observers roll for a Hide. To type their dice, switch this on.");
  const open = tokens.length <= MOST_UNFOLDED || correcting;
  return fold("Rolled at the table", [rows, askingSwitch()], open);
}

/** Hide them all wherever they stand. Staged ones come into play already hidden. @param {GmState} gm @param {Token[]} tokens */
function ambush(gm, tokens) {
  /** @param {Record<string, number | undefined>} typed */
  const send = (typed) => {
    if (gm.system?.totals && isCorrecting(tokens)) for (const token of tokens) typed[token.id] ??= hideTotal(token);
    const staged = tokens
      .filter((token) => token.staged)
      .map(({ id }) => ({ id, staged: false, hide: typed[id] ?? true, cover: "three-quarters" }));
    const hides = tokens
      .filter((token) => !token.staged)
      .map(({ id }) => ({ type: "hide", token: id, total: typed[id], force: true }));
    return gm.send("batch", { commands: staged.length ? [...hides, { type: "put", tokens: staged }] : hides });
  };
  return telling(gm, () => totals.use(gm.system?.totals ? tokens.map(({ id }) => id) : [], send));
}

/** The leader's typed total counts, and the others' dice can be typed. @param {GmState} gm @param {string} id */
function searchAsGroup(gm, id) {
  const dice = new TableDice(gm);
  const command = (/** @type {number | undefined} */ total) => ({ type: "search", token: id, group: true, total });
  const send = () => withTotal(gm.system, "search", id, (total) => dice.send(command(total)));
  const name = titleOf(gm.scene, id);
  openForm({
    title: "Search as a group",
    intro: `${name} leads, and the whole group searches.`,
    verb: "Search",
    extra: () => [
      totals.ids.includes(id) && totals.row(id, `${name}’s roll`),
      dice.boxes(command(totals.reading(id).value)),
    ],
    act: async () => void (await telling(gm, send, dice)),
  });
}

/**
 * Send a creature's command with its typed total, if any.
 * @template {keyof Results} T
 * @param {GmState} gm @param {T} type @param {string} token @param {Json} [more]
 */
function roll(gm, type, token, more) {
  return telling(gm, () => withTotal(gm.system, type, token, (total) => gm.send(type, { token, total, ...more })));
}

/**
 * What the server says of some rolls goes in a toast, unless the feed shows it. So does whom a Hide has not fooled.
 * @template R @param {GmState} gm @param {() => Promise<R>} send @param {TableDice} [dice] If it is sent with them.
 */
async function telling(gm, send, dice) {
  const { result, events } = await gm.gathering(send);
  const rolls = describe(events).filter(({ type }) => ROLLS.includes(type));
  const texts = rolls.filter((each) => !gm.isInFeed(each)).map(({ text }) => text);
  const hiders = events.flatMap((event) => (event.type === "creature-hid" ? event.token : []));
  const unfooled = gm.live ? stillNoticed(gm.scene, hiders) : [];
  // With no sentence before it, "it" would stand for nobody.
  if (unfooled.length && !texts.length) texts.push(...rolls.map(({ text }) => text));
  (dice ?? gm).toast([...firstFew(texts), ...firstFew(unfooled)].join(" "));
  return result;
}

/** @param {string[]} sentences */
function firstFew(sentences) {
  const more = sentences.length - MOST_IN_TOAST;
  return more > 0 ? [...sentences.slice(0, MOST_IN_TOAST), `And ${more} more.`] : sentences;
}

/** How the GM is to roll an attack. @param {Results["attack"]} result */
function howToRoll({ mode, modifiers = [], flat_check, note }) {
  const terms = modifiers.map(({ name, value }) => `${value > 0 ? "+" : ""}${value} for ${name}`);
  const parts = [`Roll the attack ${mode === "normal" ? "normally" : `with ${mode}`}`, ...terms];
  if (flat_check) parts.push(`after a DC ${flat_check} flat check`);
  return `${parts.join(", ")}. ${note ?? ""}`.trim();
}

/** @param {GmState} gm @param {Token[]} tokens */
function stageButton(gm, tokens) {
  const staged = !tokens.every((token) => token.staged);
  const put = () => gm.send("put", { tokens: tokens.map(({ id }) => ({ id, staged })) });
  return button(staged ? "download" : "upload", staged ? "Stage (take out of play)" : "Bring into play", put);
}

/** @param {GmState} gm @param {Token} token */
function showHidingMap(gm, token) {
  const [group] = rivalsOf(gm.scene, token);
  if (!group) throw new Error("There is nobody here to hide from.");
  gm.hiding = gm.hiding?.token === token.id ? undefined : { token: token.id, group };
  if (!gm.hiding) return;
  gm.viewAs = undefined;
  gm.select([]);
}
