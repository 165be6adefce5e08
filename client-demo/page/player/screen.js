/** The player's view, made for a phone: the map, what is about, and a thumb's reach of actions. */

import { distance, toSegment } from "../map/plane.js";
import { hid, searched } from "../outcomes.js";
import { tableRoll, withTableRoll } from "../table-roll.js";
import { inParty, isHiding, titleOf } from "../things.js";
import { button, empty, hint, segments } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon, LEVEL_ICONS } from "../ui/icons.js";
import { refresh } from "../ui/refresh.js";
import { Seat } from "./seat.js";

/** @import {Client} from "../../client/client.js" */
/** @import {Placed} from "../types.js" */

/** A door this near gets a button. The server decides whether it is really in reach. */
const NEAR_DOOR = 7.5;

/** @param {Client} client */
export function open(client) {
  const seat = new Seat(client);
  addEventListener("keydown", (event) => event.key === "Escape" && seat.hand.cancel() && refresh());
  return () => {
    seat.settle();
    seat.board.show(seat.sight);
    if (!seat.live) {
      const wait = hint("The map appears as soon as the GM puts your character in a scene.");
      return h("main.gate", null, seat.news(), empty("logo", `Welcome, ${client.welcome?.seat}`, wait));
    }
    const { scene, token } = seat;
    return h(
      ".player",
      null,
      h(
        "header.bar",
        null,
        icon("logo"),
        h("h1", null, scene.name ?? scene.id),
        scene.round ? h("span.tag", null, `Round ${scene.round}`) : null,
      ),
      h("main.stage", null, seat.map(), h(".above", null, presence(seat), seat.news())),
      h(
        "aside.sheet",
        null,
        switcher(seat),
        around(seat),
        journal(seat),
        seat.plays && token && [Boolean(scene.options?.trust_totals) && tableRoll(), actions(seat, token)],
      ),
    );
  };
}

/** @param {Seat} seat */
function presence({ scene }) {
  const sensed = scene.tokens.some((token) => token.level === "aware");
  return h(".presence", { role: "status" }, sensed && h("p.plate", null, icon("presence"), "Something is about"));
}

/** @param {Seat} seat */
function switcher(seat) {
  const { held, client } = seat;
  const places = held.length
    ? held.map(({ scene, token }) => ({ scene, token: token.id, name: token.name ?? token.id }))
    : [...client.scenes.values()].map(({ id, snapshot }) => ({ scene: id, token: "", name: snapshot.name ?? id }));
  if (places.length < 2) return null;
  const chosen = places.findIndex(({ scene, token }) => scene === seat.sceneId && token === seat.tokenId);
  return segments(
    "Look through",
    places.map(({ name }, i) => [String(i), name]),
    String(chosen),
    (i) => {
      const place = places[Number(i)];
      if (place) seat.choose(place.scene, place.token);
    },
  );
}

/** What the map shows of other creatures and of finds, in words. @param {Seat} seat */
function around({ scene, token, board }) {
  const creatures = scene.tokens.filter((other) => other.level && other.level !== "aware" && !inParty(scene, other.id));
  const things = [
    ...creatures.map(({ id, at, level = "seen" }) => ({
      id,
      at,
      sign: LEVEL_ICONS[level ?? "seen"],
      note: level === "seen" ? "" : ", unseen",
    })),
    ...scene.objects.map(({ id, at, kind = "clue" }) => ({ id, at, sign: kind, note: "" })),
  ];
  if (!token || !things.length) return null;
  const chips = things.map(({ id, at, sign = "eye", note }) => {
    const label = `${titleOf(scene, id)}${note}${at ? ` · ${Math.round(distance(token.at, at))} ft` : ""}`;
    return h(
      "li",
      { key: id },
      button(sign, label, () => at && board.camera.reveal(at), { class: "chip" }),
    );
  });
  return h("ul.around", { "aria-label": "Around you" }, chips);
}

/** @param {Seat} seat */
function journal({ journal, plays }) {
  const lines = journal.map(({ key, type, text }) =>
    h("p", { key, class: type === "whisper" && "whisper" }, type === "whisper" && icon("speech"), text),
  );
  const first = plays
    ? "Drag your token, or tap where to go. What you notice is told here."
    : "What is noticed is told here.";
  return h(
    ".journal",
    { role: "log", "aria-label": "What you noticed", tabindex: 0 },
    lines.length ? lines : hint(first),
  );
}

/** @param {Seat} seat @param {Placed} token */
function actions(seat, token) {
  const { hand, scene } = seat;
  const { id } = token;
  if (hand.walk?.command) {
    const cancel = () => hand.cancel() && refresh();
    const go = button("check", `Move ${hand.walk.feet} ft`, () => hand.go(), { class: "primary", key: "go" });
    return h(".actions", null, button("close", "Cancel", cancel, { key: "cancel" }), go);
  }
  const hide = async () => {
    const result = await withTableRoll((total) => seat.send("hide", { token: id, total }));
    if (!result.hidden) seat.tell(hid(scene, id, result));
  };
  const search = async () => {
    const result = await withTableRoll((total) => seat.send("search", { token: id, total }));
    seat.tell(searched(seat.scene, id, result));
  };
  const [door] = scene.walls
    .map((wall) => ({ wall, feet: toSegment(token.at, wall.a, wall.b) - (token.size ?? 5) / 2 + 2.5 }))
    .filter(({ feet }) => feet <= NEAR_DOOR)
    .sort((a, b) => a.feet - b.feet);
  return h(
    ".actions",
    null,
    isHiding(token)
      ? button("eye", "Stop hiding", () => seat.send("unhide", { token: id }))
      : button("hide", "Hide", hide),
    button("search", "Search", search),
    door && button("door", door.wall.door === "open" ? "Close door" : "Open door", () => hand.swing(door.wall)),
  );
}
