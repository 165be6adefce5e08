/** The player's view, made for a phone: the map, nearby creatures and finds, the log, and the action buttons. */

import { leave } from "../key.js";
import { distance } from "../map/geometry.js";
import { creatureTitle, inParty, isLit, sceneTitle, titleOf } from "../things.js";
import { totalRow } from "../typed-roll.js";
import { button, callout, empty, hint, iconButton, segments } from "../ui/controls.js";
import { confirmFirst } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { plainMessage } from "../ui/faults.js";
import { icon, LEVEL_ICONS } from "../ui/icons.js";
import { actions } from "./actions.js";
import { iconOf } from "./bearings.js";
import { withoutAMap } from "./mapless.js";
import { PlayerState } from "./state.js";

/** @import {Client} from "../../client/client.js" */
/** @import {Point} from "../types.js" */

/** A player is not told whether a scene is being prepared, or whether there is none. */
const WAITING = "The GM is getting ready. Keep this page open: the map appears as soon as your character is in play.";
const EYES_SHUT = ["blinded", "asleep", "unconscious", "dead", "petrified"];

/** @param {Client} client */
export function open(client) {
  const player = new PlayerState(client);
  addEventListener("keydown", (event) => event.key === "Escape" && player.tool.cancel());
  return () => {
    player.keepTokenChosen();
    player.board.show(player.live?.snapshot.mapless ? undefined : player.mapContent);
    const errors = player.openErrors.map((message) => callout("trap", `Tell your GM: ${plainMessage(message)}`));
    if (!player.live) {
      const campaign = client.welcome?.campaign && h("p.campaign-name", null, client.welcome.campaign);
      const wait = errors.length ? errors : hint(WAITING);
      return h(
        "main.centred",
        null,
        h(".above", null, whisperNote(player), player.statusMessages()),
        empty("logo", `Welcome, ${client.welcome?.seat}`, campaign, wait, leaveButton()),
      );
    }
    const { scene, token } = player;
    return h(
      ".player",
      { class: scene.mapless && "mapless" },
      h(
        "header.bar",
        null,
        icon("logo"),
        h("h1", null, sceneTitle(scene)),
        presenceBanner(player),
        scene.round ? h("span.tag", null, `Round ${scene.round}`) : null,
        leaveButton(),
      ),
      h(
        "main.map-area",
        null,
        scene.mapless ? withoutAMap(player) : player.map(),
        h(
          ".above",
          null,
          scene.paused && pausedBanner(),
          whisperNote(player),
          sightlessNote(player),
          player.statusMessages(),
        ),
      ),
      h(
        "aside.player-panel",
        null,
        errors,
        switcher(player),
        !scene.mapless && nearbyList(player),
        logView(player),
        player.plays &&
          token && [
            Boolean(scene.options?.trust_totals) && totalRow(player.system, token.id, titleOf(scene, token.id)),
            actions(player, token),
          ],
      ),
    );
  };
}

function leaveButton() {
  const ask = () =>
    confirmFirst("Leave the game?", "This device forgets you. To come back, you need your link.", "Leave", async () =>
      leave(),
    );
  return button(null, "Leave", ask, { class: "quiet leave" });
}

/** It reads the same whether the GM paused everyone or a find is held. */
function pausedBanner() {
  return h(
    ".paused.floating.row",
    { role: "status", key: "paused" },
    icon("pause"),
    h("p", null, h("strong", null, "The GM has paused"), h("small", null, "You can look around and plan a move.")),
  );
}

/** Why the map is black, when the seat sees no ground at all. @param {PlayerState} player */
function sightlessNote({ scene, token, live, plays, seesAll, lights }) {
  if (!token || seesAll || scene.mapless || live?.visible?.length !== 0) return null;
  const lightMayHelp =
    plays && lights.length > 0 && !isLit(token) && !token.conditions?.some((each) => EYES_SHUT.includes(each));
  return h(
    "p.sightless.floating",
    { key: "sightless" },
    `${titleOf(scene, token.id)} cannot see anything here.`,
    lightMayHelp && [" If it is dark, tap ", h("strong", null, "Light"), "."],
  );
}

/** The newest whisper that has not been put away. @param {PlayerState} player */
function whisperNote({ journal }) {
  const { whispers } = journal;
  if (!whispers.length) return null;
  const [{ key, text }] = whispers;
  const putAway = () => journal.dismiss(whispers[0]);
  const close = iconButton(
    whispers.length > 1 ? "down" : "close",
    whispers.length > 1 ? "Next whisper" : "Put away",
    putAway,
  );
  return h(
    "section.note.floating.row",
    { key, "aria-label": "Whisper" },
    icon("speech"),
    h("p.whisper.grow", { tabindex: 0 }, text),
    whispers.length > 1 && h("small", null, `${whispers.length - 1} more`),
    close,
  );
}

/** It goes in the top bar, where it covers nothing on the map. @param {PlayerState} player */
function presenceBanner({ scene, token, bearings, journal }) {
  const sensed = scene.tokens.some((other) => other.level === "aware");
  const bearing = bearings.latestIn(scene.id);
  // An arrow's sentence usually heads the log. It is repeated here only once other news has pushed it down.
  const pushedDown = bearing && bearing.text !== journal.lines[0]?.text;
  return h(
    ".presence",
    { role: "status" },
    pushedDown && h("p.bearing", { "aria-hidden": true }, icon(iconOf(bearing.event)), h("span", null, bearing.text)),
    sensed && !pushedDown && h("p", null, icon("presence"), "Something is about"),
    token?.peek && h("p", { key: "peek" }, icon("peek"), "Tap to peek another way"),
  );
}

/** @param {PlayerState} player */
function switcher(player) {
  const { held, client } = player;
  const places = !player.tv
    ? held.map(({ scene, token }) => ({ scene, token: token.id, name: creatureTitle(token) }))
    : [...client.scenes.values()].map(({ id, snapshot }) => ({ scene: id, token: "", name: sceneTitle(snapshot) }));
  if (places.length < 2) return null;
  const chosen = places.findIndex(
    ({ scene, token }) => scene === player.sceneId && (player.tv || token === player.tokenId),
  );
  return segments(
    "Look through",
    places.map(({ name }, i) => [String(i), name]),
    String(chosen),
    (i) => {
      const place = places[Number(i)];
      if (place) player.choose(place.scene, place.token);
    },
  );
}

/** What the map shows of other creatures and of finds, in words. @param {PlayerState} player */
function nearbyList({ scene, token, board }) {
  const creatures = scene.tokens.filter((other) => other.level && other.level !== "aware" && !inParty(scene, other.id));
  const things = [
    ...creatures.map(({ id, at, level = "seen" }) => ({
      id,
      at,
      iconName: LEVEL_ICONS[level ?? "seen"],
      note: level === "seen" ? "" : ", unseen",
    })),
    ...scene.objects.map(({ id, at, kind = "clue" }) => ({ id, at, iconName: kind, note: "" })),
  ];
  if (!token || !things.length) return null;
  /** @param {{at?: Point | null}} thing */
  const away = ({ at }) => (at ? distance(token.at, at) : Number.MAX_VALUE);
  // A phone has room for only the first two or three.
  things.sort((a, b) => away(a) - away(b));
  const chips = things.map(({ id, at, iconName = "eye", note }) => {
    const label = `${titleOf(scene, id)}${note}${at ? ` · ${Math.round(distance(token.at, at))} ft` : ""}`;
    return h(
      "li",
      { key: id },
      button(iconName, label, () => at && board.camera.reveal(at), { class: "chip" }),
    );
  });
  return h("ul.nearby", { "aria-label": "Around you" }, chips);
}

/** @param {PlayerState} player */
function logView({ journal, plays, scene }) {
  const { headline } = journal;
  const lines = journal.lines.map(({ key, type, text, scene: where }) =>
    h(
      key === headline?.key ? "p.line.headline" : "p.line",
      { key, class: type === "whisper" && "whisper" },
      type === "whisper" && icon("speech"),
      where !== scene.id && h("small", null, "Elsewhere: "),
      text,
    ),
  );
  const first =
    plays && !scene.mapless
      ? "Drag your token, or tap where to go. What you notice is told here."
      : "What is noticed is told here.";
  return h(
    ".player-log",
    { role: "log", "aria-label": "What you noticed", tabindex: 0 },
    lines.length ? lines : hint(first),
  );
}
