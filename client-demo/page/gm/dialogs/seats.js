/** Inviting players by link or QR code, changing what they hold, and revoking them. */

import { named, partyOf, titleOf } from "../../things.js";
import { button, copyable, empty, hint, iconButton, notice } from "../../ui/controls.js";
import { confirmFirst, openDialog, openForm } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { choice, choices, text } from "../../ui/fields.js";

/** @import {SeatEntry} from "../../../client/protocol.js" */
/** @import {Json} from "../../types.js" */
/** @import {Desk} from "../desk.js" */

/** @type {[string, string][]} */
const ROLES = [
  ["player", "Player"],
  ["watcher", "Watcher: sees what its tokens see"],
  ["all", "Watcher: sees everything"],
  ["gm", "Another GM"],
];
const QUIET_ZONE = 4;

/** The server's address as other devices should be given it, ending in a slash. @param {Desk} desk */
export function publicAddress({ about }) {
  const local = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  return ((local && about?.url) || new URL(".", location.href).href).replace(/\/?$/, "/");
}

/** @param {Desk} desk */
function reachNotice(desk) {
  if (!desk.about?.loopback_only || !/^https?:\/\/(localhost|127\.|\[::1\])/.test(publicAddress(desk))) return null;
  const command = h("code", null, "companion serve --host 0.0.0.0");
  return notice(
    "offline",
    "Links work only on this computer for now. For phones on your network, start the server with ",
    command,
  );
}

/** @param {Desk} desk @param {SeatEntry} seat */
export const heldHere = ({ sceneId }, { tokens }) => (Object.hasOwn(tokens, sceneId) ? tokens[sceneId] : []);

/** @param {Desk} desk */
export function showSeats(desk) {
  openDialog("Players", () => [
    reachNotice(desk),
    desk.seats.length
      ? h(
          "ul.rows",
          null,
          desk.seats.map((seat) => seatRow(desk, seat)),
        )
      : empty(
          "people",
          "Nobody is invited yet",
          hint("Each player gets a link that shows only what their character has noticed."),
        ),
    h(
      "footer",
      null,
      button("plus", "Invite someone", () => invite(desk, []), { class: "primary" }),
    ),
  ]);
}

/** @param {Desk} desk @param {SeatEntry} seat */
function seatRow(desk, seat) {
  const { name, role, connections } = seat;
  const held = desk.live
    ? heldHere(desk, seat)
        .map((id) => titleOf(desk.scene, id))
        .join(", ")
    : "";
  const note = [role === "gm" ? "GM" : role, held || (role === "player" && "no token in this scene")]
    .filter(Boolean)
    .join(" · ");
  const revoke = () =>
    confirmFirst(`Revoke ${name}?`, "Their link stops working at once.", "Revoke", async () => {
      await desk.call("delete-seat", { name });
      await desk.survey();
    });
  const renew = () =>
    openForm({
      title: `New link for ${name}`,
      intro: "The old link stops working at once.",
      verb: "Make a new link",
      act: async () => invitation(desk, name, await desk.call("set-seat", { name, new_key: true })),
    });
  const others = name !== desk.client.welcome?.seat && [
    iconButton("pencil", `Change ${name}`, () => change(desk, seat)),
    iconButton("redo", `New link for ${name}`, renew),
    iconButton("trash", `Revoke ${name}`, revoke),
  ];
  const who = h(".grow", null, h("p", null, name), h("small", null, note));
  return h(
    "li.row",
    { key: name },
    who,
    h("span.tag", { class: connections > 0 && "on" }, connections ? "Here" : "Away"),
    others,
  );
}

/** @param {Desk} desk @param {string[]} held @returns {(values: Json) => import("../../ui/fields.js").Field[]} */
function seatFields(desk, held) {
  return ({ role }) => {
    const roles = choice("role", "Role", ROLES, { required: true, wide: true });
    if (!desk.live || role === "gm" || role === "all") return [roles];
    const { scene } = desk;
    const party = partyOf(scene);
    const offered = scene.tokens.filter(
      (token) => !party.length || held.includes(token.id) || party.some(({ id }) => id === token.id),
    );
    return [
      roles,
      choices("tokens", "Holds", named(scene, offered), { hint: "For another creature, select it and choose More." }),
    ];
  };
}

/** @param {Desk} desk @param {Json} values */
function seatFrom(desk, { name, role, tokens }) {
  const holds = desk.live && (role === "player" || role === "watcher");
  return {
    name,
    role: role === "all" ? "watcher" : role,
    all: role === "all",
    ...(holds && { scene: desk.sceneId, tokens }),
  };
}

/** @param {Json} values */
function emptyHanded({ role, tokens }) {
  const needs = (role === "player" || role === "watcher") && !tokens?.length;
  return needs && notice("person", "Until they hold a creature, their page stays empty.");
}

/** @param {Desk} desk @param {string[]} tokens */
export function invite(desk, tokens) {
  openForm({
    title: "Invite someone",
    verb: "Make a link",
    values: { role: "player", tokens },
    fields: (values) => [
      text("name", "Their name", { required: true, wide: true }),
      ...seatFields(desk, tokens)(values),
    ],
    extra: emptyHanded,
    act: async (values) => invitation(desk, values.name, await desk.call("create-seat", seatFrom(desk, values))),
  });
}

/** @param {Desk} desk @param {SeatEntry} seat */
function change(desk, seat) {
  const tokens = heldHere(desk, seat);
  openForm({
    title: seat.name,
    verb: "Save",
    values: { name: seat.name, role: seat.role === "watcher" && seat.all ? "all" : seat.role, tokens },
    fields: seatFields(desk, tokens),
    async act(values) {
      await desk.call("set-seat", seatFrom(desk, values));
      await desk.survey();
    },
  });
}

/** @param {Desk} desk @param {string} name @param {{key?: string | null}} made */
async function invitation(desk, name, { key }) {
  const link = `${publicAddress(desk)}#key=${key}`;
  const [{ rows }] = await Promise.all([desk.call("qr-code", { text: link }), desk.survey()]);
  const side = rows.length + 2 * QUIET_ZONE;
  const modules = rows.flatMap((row, y) =>
    [...row].map((bit, x) => (bit === "1" ? `M${x + QUIET_ZONE} ${y + QUIET_ZONE}h1v1h-1z` : "")),
  );
  return [
    h(
      "svg.qr",
      { viewBox: `0 0 ${side} ${side}`, role: "img", "aria-label": "QR code of the link" },
      h("path", { d: modules.join("") }),
    ),
    hint(`Let ${name} scan this, or send them the link. It is shown only this once.`),
    copyable("Link", link),
    reachNotice(desk),
  ];
}
