/** Creatures. The party is drawn solid, others hollow; a dashed edge hides, and a marker stands for what is not seen. */

import { initials, inParty, isHiding, isLit, isPlaced, memo, titleOf } from "../things.js";
import { polyline } from "./geometry.js";
import { asShown } from "./glide.js";
import { drawLabels, shortenings } from "./labels.js";
import { COLOURS } from "./pen.js";

/** @import {Box, Pen} from "./pen.js" */
/** @import {PlacedToken, Point, Scene, Token} from "../types.js" */

/** Half the width of a keyhole's cone, and how much of the cone is drawn, in feet. */
const KEYHOLE = { spread: Math.PI / 6, length: 8 };

/** Each alert has a sign of its own, as well as a colour. */
export const ALERTS = /** @type {const} */ ({
  calm: { iconName: "shield", colour: COLOURS.faint },
  suspicious: { iconName: "query", colour: COLOURS.gold },
  alarmed: { iconName: "alarm", colour: COLOURS.foe },
});

/** The least radii, in pixels, at which a token has two letters, its name, its initials with room to spare, and badges. */
const ROOM_FOR = { letters: 7, name: 8, initials: 9, badges: 9 };

/** @param {number} feet @param {number} zoom */
const toScale = (feet, zoom) => feet * zoom * 0.44;

/** In pixels. A small creature keeps room for its initials for as long as a 5 ft one does. @param {Token} token @param {number} zoom */
export const tokenRadius = ({ size = 5 }, zoom) =>
  Math.max(5, toScale(size, zoom), Math.min(ROOM_FOR.initials, toScale(5, zoom)));

/** @param {keyof typeof ROOM_FOR} detail @param {Token} token @param {number} zoom */
const hasRoomFor = (detail, { size = 5 }, zoom) => toScale(Math.max(5, size), zoom) >= ROOM_FOR[detail];

/** @param {Pen} pen @param {Scene} scene @param {(asset?: string | null) => ImageBitmap | undefined} picture */
export function drawTokens(pen, scene, picture) {
  const { camera } = pen;
  const shown = scene.tokens
    .filter(isPlaced)
    .map(asShown)
    .filter((token) => camera.shows(token.at, tokenRadius(token, camera.zoom) + 60));
  shown.sort((a, b) => (b.size ?? 5) - (a.size ?? 5));
  for (const token of shown) drawToken(pen, scene, token, picture(token.image));
  for (const token of shown) drawPeek(pen, scene, token);
}

/** @param {Pen} pen @param {Scene} scene */
export function drawAlerts(pen, scene) {
  for (const token of scene.tokens.filter(isPlaced)) if (token.duty) drawAlert(pen, asShown(token));
}

/** A guard that is not calm shows it at any zoom. @param {Pen} pen @param {PlacedToken} token */
function drawAlert(pen, token) {
  const { at, alert = "calm" } = token;
  const { iconName, colour } = ALERTS[alert];
  const radius = tokenRadius(token, pen.camera.zoom);
  if (alert === "calm") {
    const out = radius * 0.8;
    if (hasRoomFor("badges", token, pen.camera.zoom))
      pen.badge(iconName, at, Math.min(9, radius * 0.48), colour, [-out, out]);
    return;
  }
  /** @type {Point} */
  const nudge = [-radius - 5, radius * 0.3];
  pen.disc(at, radius + 3, { edge: colour, width: 3 });
  pen.take(at, 10, nudge);
  pen.disc(at, 10, { fill: colour, edge: COLOURS.night, nudge });
  pen.icon(iconName, at, 17, COLOURS.night, nudge, 3.6);
}

/**
 * They are drawn last, in the room that is left. Heights have the first choice of it, and then the party.
 * @param {Pen} pen @param {Scene} scene @param {Box[]} beneath
 */
export function drawNames(pen, scene, beneath) {
  const { camera } = pen;
  /** @param {PlacedToken} token */
  const disc = (token) => ({ at: token.at, radius: tokenRadius(token, camera.zoom) });
  const inView = scene.tokens
    .filter(isPlaced)
    .map(asShown)
    .filter(({ at }) => camera.shows(at, 0));
  const heights = inView.flatMap((token) => {
    const feet = Math.round((token.elevation ?? 0) * 10) / 10;
    const texts = [`${feet > 0 ? "↑" : "↓"} ${Math.abs(feet)} ft`];
    return feet && camera.zoom > 2 ? { ...disc(token), texts, size: 10, colour: COLOURS.glass } : [];
  });
  const names = inView
    .filter((token) => hasRoomFor("name", token, camera.zoom))
    .sort((a, b) => Number(inParty(scene, b.id)) - Number(inParty(scene, a.id)))
    .map((token) => ({ ...disc(token), texts: captionsIn(scene)(token), size: 11 }));
  drawLabels(pen, [...heights, ...names], beneath);
}

/** An eye where a peeking token looks from, with the start of a keyhole's cone. @param {Pen} pen @param {Scene} scene @param {PlacedToken} token */
function drawPeek(pen, scene, token) {
  if (!token.peek) return;
  const { at, facing } = token.peek;
  const { zoom } = pen.camera;
  const colour = colourOf(scene, token);
  /** @param {Point} from @param {number} angle @param {number} feet @returns {Point} */
  const out = ([x, y], angle, feet) => [x + feet * Math.cos(angle), y + feet * Math.sin(angle)];
  const radius = Math.max(6, Math.min(10, zoom * 1.5));
  let eye = at;
  if (facing != null) {
    const angle = (facing * Math.PI) / 180;
    const rim = [-1, -0.5, 0, 0.5, 1].map((share) => out(at, angle + share * KEYHOLE.spread, KEYHOLE.length));
    pen.fill(polyline([at, ...rim]), `${colour}50`);
    // The door's own badge is at the keyhole.
    eye = out(at, angle, (2.2 * radius) / zoom);
  }
  const bearing = Math.atan2(at[1] - token.at[1], at[0] - token.at[0]);
  pen.stroke([out(token.at, bearing, tokenRadius(token, zoom) / zoom), at], colour, 2.5);
  pen.badge("eye", eye, radius, colour);
}

/** @param {Scene} scene @param {Token} token */
function colourOf(scene, token) {
  return inParty(scene, token.id) ? COLOURS.party : token.bystander || token.staged ? COLOURS.faint : COLOURS.foe;
}

/** The ways to name each token, longest first. */
const captionsIn = memo((/** @type {Scene} */ scene) =>
  memo((/** @type {Token} */ token) => {
    if (token.level === "aware") return ["Last known"];
    const note = token.level === "located" ? ", unseen" : token.staged ? " (staged)" : "";
    return shortenings(titleOf(scene, token.id), note);
  }),
);

/** @param {Pen} pen @param {Scene} scene @param {PlacedToken} token @param {ImageBitmap} [picture] */
export function drawToken(pen, scene, token, picture) {
  const { at, level, conditions = [] } = token;
  const radius = tokenRadius(token, pen.camera.zoom);
  pen.take(at, radius + 3);
  if (level === "located" || level === "aware") {
    const colour = level === "located" ? COLOURS.gold : COLOURS.faint;
    pen.disc(at, radius, { fill: `${COLOURS.night}a0`, edge: colour, dash: [2, 5] });
    pen.icon(level === "located" ? "ear" : "help", at, radius * 1.15, colour);
    return;
  }
  const ours = inParty(scene, token.id);
  const colour = colourOf(scene, token);
  const hiding = isHiding(token);
  const context = pen.context;
  const alpha = context.globalAlpha;
  if (token.staged || conditions.includes("dead")) context.globalAlpha *= 0.7;
  pen.disc(at, radius + 2, { fill: `${COLOURS.night}90` });
  pen.disc(at, radius, { fill: ours ? colour : "#251c20" });
  if (picture) {
    context.save();
    context.clip();
    const side = Math.min(picture.width, picture.height);
    const [left, top] = [(picture.width - side) / 2, (picture.height - side) / 2];
    context.drawImage(picture, left, top, side, side, -radius, -radius, 2 * radius, 2 * radius);
    context.restore();
  } else if (ours || radius >= ROOM_FOR.letters) {
    const letters = initials(titleOf(scene, token.id), scene);
    pen.text(radius >= ROOM_FOR.letters ? letters : [...letters][0], at, {
      size: Math.max(radius >= ROOM_FOR.initials ? 9 : 8, (radius * 1.6) / Math.max(2, letters.length * 0.85)),
      colour: ours ? COLOURS.night : COLOURS.text,
    });
  }
  pen.disc(at, radius + (ours && hiding ? 3 : 0), { edge: colour, width: 2, dash: hiding ? [4, 5] : [] });
  if (token.facing != null) {
    const angle = (token.facing * Math.PI) / 180;
    pen.disc(at, 3, { fill: COLOURS.text, nudge: [Math.cos(angle) * radius, Math.sin(angle) * radius] });
  }
  if (hasRoomFor("badges", token, pen.camera.zoom)) {
    const [size, out] = [Math.min(9, radius * 0.48), radius * 0.8];
    if (hiding) pen.badge("hide", at, size, COLOURS.text, [out, -out]);
    if (isLit(token)) pen.badge("flame", at, size, COLOURS.gold, [-out, -out]);
    if (conditions.length)
      pen.badge(conditions.includes("dead") ? "close" : "clue", at, size, COLOURS.secret, [out, out]);
  }
  context.globalAlpha = alpha;
}

/** A ring around what is chosen. @param {Pen} pen @param {PlacedToken} token */
export function ringToken(pen, token) {
  pen.disc(asShown(token).at, tokenRadius(token, pen.camera.zoom) + 5, { edge: COLOURS.text, width: 2 });
}
