/** What the GM can have one creature, or several, do. */

import { nameOf } from "../../../client/wording.js";
import { attacked, hid, searched } from "../../outcomes.js";
import { tableRoll, withTableRoll } from "../../table-roll.js";
import { groupOf, isHiding, titleOf } from "../../things.js";
import { button, menu } from "../../ui/controls.js";
import { openForm } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { refresh } from "../../ui/refresh.js";
import { attempt, generate, makeCheck, makeNoise } from "../dialogs/dice.js";
import { transfer } from "../dialogs/scene.js";
import { invite } from "../dialogs/seats.js";
import { rivalsOf } from "../hiding-map.js";
import { systemFields } from "../system-fields.js";
import { aim } from "../tools/aim.js";

/** @import {Json, Token} from "../../types.js" */
/** @import {Desk} from "../desk.js" */

/** @param {Desk} desk @param {Token} token */
export function tokenActions(desk, token) {
  const { id } = token;
  /** @param {Json} [more] */
  const hide = async (more) => {
    const result = await withTableRoll((total) => desk.send("hide", { token: id, total, ...more })).catch((error) => {
      throw error.code === "cannot-hide" ? new Error(`${error.message} Ambush hides it anyway.`) : error;
    });
    desk.tell(more?.object ? `Hidden, with a total of ${result.total}.` : hid(desk.scene, id, result));
  };
  /** @param {Json} [more] */
  const search = async (more) => {
    const result = await withTableRoll((total) => desk.send("search", { token: id, total, ...more }));
    desk.tell(searched(desk.scene, id, result));
  };
  /** @param {Json} [how] */
  const attack = (how) =>
    aim(desk, "Click the target, or a spot to guess at", async (at, item) => {
      const mark = item?.kind === "tokens" ? { target: item.thing.id } : { at };
      desk.tell(attacked(await desk.send("attack", { token: id, ...how, ...mark })));
    });
  /** @param {string} prompt @param {(id: string) => unknown} act */
  const aimAtThing = (prompt, act) => () =>
    aim(desk, prompt, (_, item) => {
      if (!item) throw new Error("There is nothing there.");
      return act(item.thing.id);
    });
  /** @param {string} subject */
  const pointOut = async (subject) => {
    await desk.send("point-out", { token: id, subject });
    desk.tell(`${titleOf(desk.scene, id)} points out ${nameOf(desk.scene, subject)} to allies in sight.`);
  };
  const ways = systemFields(desk, "hide");
  const hideOtherwise = () => openForm({ title: "Hide another way", verb: "Hide", fields: ways, act: hide });
  const look = () => {
    desk.eyes = { name: titleOf(desk.scene, id), tokens: [id] };
    refresh();
  };
  const kin = desk.scene.tokens.filter((other) => groupOf(other) === groupOf(token)).map((other) => other.id);
  const more = [
    isHiding(token) && button("hide", "Hide anew", () => hide()),
    ways.length > 0 && button("hide", "Hide another way…", hideOtherwise),
    button("search", "Search a spot", () => aim(desk, "Click the spot to search", (at) => search({ at }))),
    kin.length > 1 && button("search", "Search as a group", () => search({ group: true })),
    button("sword", "Ranged attack", () => attack({ ranged: true })),
    isHiding(token) && button("sword", "Ranged attack that misses", () => attack({ ranged: true, hit: false })),
    button("pointer", "Point out a creature", aimAtThing("Click the creature", pointOut)),
    button("die", "Try something unnoticed…", () => attempt(desk, token)),
    desk.system?.totals &&
      button(
        "clue",
        "Hide an object",
        aimAtThing("Click a trap, clue or secret door", (object) => hide({ object })),
      ),
    Object.keys(desk.system?.generate.properties ?? {}).length > 0 &&
      button("die", "Roll up its perception…", () => generate(desk, token)),
    h("hr"),
    button("eye", "See through its eyes", look),
    kin.length > 1 && button("people", "Select its group", () => desk.select(kin)),
    stageButton(desk, [token]),
    button("stairs", "Send to another scene…", () => transfer(desk, [id])),
    button("person", "Give to a new player…", () => invite(desk, [id])),
  ];
  return [
    h(
      ".deeds",
      null,
      isHiding(token)
        ? button("eye", "Unhide", () => desk.send("unhide", { token: id }))
        : button("hide", "Hide", () => hide()),
      button("trap", "Ambush", () => ambush(desk, [token]), {
        title: "Hide even in plain view, behind cover that the map does not show",
      }),
      button("search", "Search", () => search()),
      button("sword", "Attack", () => attack()),
      button("noise", "Noise", () => makeNoise(desk, { token: id })),
      button("die", "Check", () => makeCheck(desk, token), {
        disabled: !Object.keys(desk.system?.checks ?? {}).length,
      }),
    ),
    desk.system?.totals && tableRoll(),
    h(
      ".row",
      null,
      button("squares", "Where can it hide?", () => showHidingMap(desk, token), {
        class: "grow",
        "aria-pressed": desk.hiding?.token === id,
      }),
      menu("more", null, "More", more),
    ),
  ];
}

/** @param {Desk} desk @param {Token[]} tokens */
export function groupActions(desk, tokens) {
  const ids = tokens.map(({ id }) => id);
  const hiders = tokens.filter(isHiding).map(({ id }) => ({ type: "unhide", token: id }));
  return [
    button("hide", "Set an ambush", () => ambush(desk, tokens), { class: "primary" }),
    hiders.length > 0 && button("eye", "Stop hiding", () => desk.send("batch", { commands: hiders })),
    stageButton(desk, tokens),
    button("stairs", "Send to another scene…", () => transfer(desk, ids)),
  ];
}

/** Hide them all wherever they stand. Staged ones come into play already hidden. @param {Desk} desk @param {Token[]} tokens */
async function ambush(desk, tokens) {
  await withTableRoll((total) => {
    const staged = tokens
      .filter((token) => token.staged)
      .map(({ id }) => ({ id, staged: false, hide: total ?? true, cover: "three-quarters" }));
    const hides = tokens
      .filter((token) => !token.staged)
      .map(({ id }) => ({ type: "hide", token: id, total, force: true }));
    return desk.send("batch", { commands: staged.length ? [...hides, { type: "put", tokens: staged }] : hides });
  });
  desk.tell(
    tokens.length > 1
      ? `${tokens.length} creatures lie in wait.`
      : `${titleOf(desk.scene, tokens[0].id)} lies in wait.`,
  );
}

/** @param {Desk} desk @param {Token[]} tokens */
function stageButton(desk, tokens) {
  const staged = !tokens.every((token) => token.staged);
  const put = () => desk.send("put", { tokens: tokens.map(({ id }) => ({ id, staged })) });
  return button(staged ? "download" : "upload", staged ? "Stage (take out of play)" : "Bring into play", put);
}

/** @param {Desk} desk @param {Token} token */
function showHidingMap(desk, token) {
  const [group] = rivalsOf(desk.scene, token);
  if (!group) throw new Error("There is nobody here to hide from.");
  desk.hiding = desk.hiding?.token === token.id ? undefined : { token: token.id, group };
  if (desk.hiding) desk.select([]);
  refresh();
}
