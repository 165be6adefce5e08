/** What the campaign offers under the top bar: its party, its rules, and to go on approving finds. */

import { saved } from "../../saved.js";
import { redraw } from "../../store.js";
import { listed } from "../../things.js";
import { iconButton } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { approvalLapse } from "../approval-lapse.js";
import { absentHeroes, calledAway, isHere, namesOf, playingElsewhere, putBackButton } from "./party.js";
import { isPartyHere, placePartyButton, scenesWithUnsaved } from "./placing.js";
import { rulesMismatch, switchRulesButton } from "./rules.js";

/** @import {Child} from "../../ui/dom.js" */
/** @import {IconName} from "../../ui/icons.js" */
/** @import {GmState} from "../state.js" */

/** @param {GmState} gm */
export function campaignOffers(gm) {
  return [
    approvalOffer(gm),
    offer(gm, "Other rules", "die", rulesMismatch(gm), switchRulesButton(gm)),
    offer(gm, "Absent heroes", "people", partyNews(gm), [
      putBackButton(gm, { class: "primary" }),
      placePartyButton(gm, { class: !calledAway(gm).length && "primary" }),
    ]),
  ];
}

/** @param {GmState} gm */
export function approvalOffer(gm) {
  const lapse = approvalLapse(gm);
  return lapse && offer(gm, "Finds are not held", "pause", lapse.text, lapse.mend);
}

/** A party that has merely split up is not remarked on. @param {GmState} gm */
function partyNews(gm) {
  const away = calledAway(gm);
  const heroes = away.length || gm.heroes.some((hero) => isHere(gm, hero)) ? away : absentHeroes(gm);
  if (!heroes.length) {
    const scenes = gm.live && !isPartyHere(gm) ? scenesWithUnsaved(gm) : [];
    return scenes.length ? `The party is in ${listed(scenes.map((id) => gm.sceneName(id)))}.` : "";
  }
  const they = `${namesOf(heroes)} ${heroes.length > 1 ? "are" : "is"}`;
  const elsewhere = heroes.every((hero) => playingElsewhere(gm, [hero])) && playingElsewhere(gm, heroes);
  if (!elsewhere) return `${they} not here.`;
  return `${they} now in ${elsewhere}${gm.scene.preparing ? "" : ", and would leave it to come here"}.`;
}

/**
 * A banner that, once dismissed, stays away for as long as it would say the same.
 * @param {GmState} gm @param {string} label @param {IconName} iconName @param {string} text @param {Child} buttons
 */
function offer(gm, label, iconName, text, buttons) {
  const key = JSON.stringify(["dismissed", label, gm.sceneId]);
  if (!text || saved.get(key) === text) return null;
  const dismiss = () => {
    saved.set(key, text);
    redraw();
  };
  return h(
    "section.offer.row",
    { key: label, "aria-label": label },
    icon(iconName),
    h("span.grow", null, text),
    buttons,
    iconButton("close", "Not now", dismiss),
  );
}
