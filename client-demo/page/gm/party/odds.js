/** The chance that a planned walk goes unnoticed, as a card beside the map. Asking changes nothing, and uses no roll. */

import { distance } from "../../map/geometry.js";
import { COLOURS } from "../../map/pen.js";
import { LatestAnswer } from "../../store.js";
import { isHiding, listedUpTo, titleOf } from "../../things.js";
import { hint } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { plainMessage } from "../../ui/faults.js";
import { icon } from "../../ui/icons.js";
import { hasGaps } from "./closing-up.js";
import { marchingParty } from "./order.js";
import { drawRisks, labelRisks, percent, stretchesOf, toneOf, verdictOf } from "./risks.js";

/** @import {Chances} from "../../../client/protocol.js" */
/** @import {Pen} from "../../map/pen.js" */
/** @import {Point, Token} from "../../types.js" */
/** @import {GmState} from "../state.js" */
/** @typedef {{tokens: Token[], path: Point[], route: boolean, instant: boolean, blocked: boolean}} Walk If `blocked`, it ends short of where the GM points. */
/** @typedef {{now: Chances, sneaking?: Chances, hiding: boolean, short: boolean, diverted: boolean}} Odds `sneaking` is absent if all of them hide already, or there is no risk. */

const MOST_NAMES = 4;
const MOST_FINDS = 4;
/** A walk that ends within this many feet of its goal has got there. */
const NEAR_ENOUGH = 5;
const BLOCKED = "They cannot get there. The rest of the way is not counted.";
const DIVERTED = "A trigger takes them elsewhere. This counts as far as where it leaves them.";
/** A marcher that ends this many feet behind its place in a close file is left behind. */
const FAR_BEHIND = 15;

/** @param {Chances} chances */
const stragglersOf = ({ behind = {} }) => Object.entries(behind).filter(([, feet]) => feet >= FAR_BEHIND);

/** @param {Chances} chances */
const isLostAtStart = ({ steps }) => steps[0].risk === 1;

export class OddsOverlay {
  /** @type {LatestAnswer<Odds & {asked: string}>} */
  #answer = new LatestAnswer();
  #asked = "";

  /** @param {GmState} gm */
  constructor(gm) {
    this.gm = gm;
  }

  /** @param {Walk | undefined} walk */
  ask(walk) {
    if (!walk) return this.#answer.clear();
    const { gm } = this;
    const { blocked, ...walked } = walk;
    const question = { ...walked, tokens: walk.tokens.map(({ id }) => id) };
    const hiding = walk.tokens.every(isHiding);
    const asked = JSON.stringify([question, blocked]);
    this.#asked = asked;
    // Guards move with every tick, which `gm.version` does not follow.
    this.#answer.to([gm.version, gm.live?.seq, asked], async () => {
      const now = await gm.send("odds", question);
      // A trigger can carry them off on the way.
      const diverted = distance(now.steps[now.steps.length - 1].at, walk.path[walk.path.length - 1]) > NEAR_ENOUGH;
      const short = blocked || diverted;
      if (hiding || now.unnoticed === 1) return { asked, now, hiding, short, diverted };
      return { asked, now, hiding, short, diverted, sneaking: await gm.send("odds", { ...question, hide: true }) };
    });
  }

  get isShown() {
    return Boolean(this.#answer.value);
  }

  /** The chance in a few words, for the end of the route. */
  get verdicts() {
    const { value } = this.#answer;
    if (!value || !this.#fitsWalk) return [];
    const { now, sneaking, short } = value;
    const helps = sneaking && sneaking.unnoticed > now.unnoticed;
    const stragglers = stragglersOf(now).length;
    return [
      verdictOf(now, short ? "until stopped" : "unnoticed"),
      ...(helps ? [verdictOf(sneaking, "if they sneak")] : []),
      ...(stragglers ? [{ text: `${stragglers} far behind`, colour: COLOURS.gold }] : []),
    ];
  }

  /** Whether the answer is for the newest walk, if perhaps of a moment ago. */
  get #fitsWalk() {
    return this.#answer.value?.asked === this.#asked;
  }

  /**
   * While a newer answer is awaited, the last one stays, faintly.
   * @param {Pen} pen @param {boolean} wayIsCurrent @param {() => void} between Draws over the lines and under their labels.
   */
  draw(pen, wayIsCurrent, between) {
    const { value } = this.#answer;
    if (!value) return between();
    const alpha = this.#fitsWalk && wayIsCurrent ? 1 : 0.45;
    pen.context.globalAlpha = alpha;
    drawRisks(pen, this.gm.scene, value.now, value.sneaking);
    pen.context.globalAlpha = 1;
    between();
    pen.context.globalAlpha = alpha;
    labelRisks(pen, this.gm.scene, value.now);
    pen.context.globalAlpha = 1;
  }

  /** @param {boolean} halts Whether the walk would halt on the way, with the rolls that are to come. */
  view(halts) {
    const { value, error, isCurrent } = this.#answer;
    if (!value && !error) return null;
    const title = value && stragglersOf(value.now).length ? "Unnoticed as far as each gets" : "Getting there unnoticed";
    return h(
      "section.odds.floating",
      { "aria-label": "The odds", "aria-live": "polite", "aria-busy": !isCurrent },
      h("h4", null, value?.short ? "Unnoticed until they are stopped" : title),
      value ? this.#body(value) : hint(plainMessage(error)),
      value?.short && h("small", null, value.diverted ? DIVERTED : BLOCKED),
      value && !value.short && halts && h("small", null, "This is for the whole way, past the halt too."),
    );
  }

  /** @param {Odds} odds */
  #body({ now, sneaking, hiding }) {
    const { scene } = this.gm;
    const finds = Object.entries(now.finds).sort(([, a], [, b]) => b - a);
    const isEstimate = !now.exact || sneaking?.exact === false || (finds.length > 0 && !now.finds_exact);
    const findRows = finds
      .slice(0, MOST_FINDS)
      .map(([id, chance]) =>
        h(
          "li.row",
          null,
          icon("clue"),
          h("span.grow", null, titleOf(scene, id)),
          " ",
          h("strong", null, now.finds_exact ? "" : "≈", percent(chance)),
        ),
      );
    return [
      this.#chance(hiding ? "Sneaking" : "As they are", now, hiding),
      sneaking && this.#chance("If they sneak", sneaking, true),
      this.#strungOut(now),
      isLostAtStart(now) && h("small", null, "Being noticed at the start counts, even if they then slip away."),
      finds.length > 0 && [h("h4", null, "They may find"), h("ul.finds", null, findRows)],
      finds.length > MOST_FINDS && hint(`and ${finds.length - MOST_FINDS} more`),
      isEstimate && h("small", null, "≈ is an estimate: a guard or a trigger may react on the way."),
    ];
  }

  /** Each takes only as many steps as the leader, so a file keeps the gaps that it starts with. @param {Chances} chances */
  #strungOut(chances) {
    const stragglers = stragglersOf(chances).sort(([, a], [, b]) => a - b);
    if (!stragglers.length) return null;
    const names = stragglers.map(([id]) => titleOf(this.gm.scene, id));
    const feet = Math.round(stragglers[stragglers.length - 1][1] / 5) * 5;
    const who = listedUpTo(MOST_NAMES, names);
    return h(
      "small",
      null,
      h("strong", null, `${who} would lag ${names.length > 1 ? "up to " : ""}${feet} ft behind.`),
      hasGaps(marchingParty(this.gm.scene)) && " To keep them together, first press Close up, under the map.",
      " The odds count only the steps that they take.",
    );
  }

  /** The figure, the route laid flat in the map's colours, and who may notice. @param {string} title @param {Chances} chances @param {boolean} hiding */
  #chance(title, chances, hiding) {
    const { unnoticed, exact } = chances;
    const stretches = stretchesOf(chances);
    const names = [...new Set(stretches.flatMap(({ observers }) => observers))].map((id) => titleOf(this.gm.scene, id));
    const who = listedUpTo(MOST_NAMES, names);
    const howFar = stragglersOf(chances).length ? "that far" : "all the way";
    const surely = hiding ? `Their Stealth holds ${howFar}` : "Nobody can notice";
    const nobody = exact ? surely : "Nobody is likely to notice";
    const toCome = unnoticed === 0 && names.length === 1 ? "will notice" : "may notice";
    const verb = isLostAtStart(chances) ? `${names.length > 1 ? "have" : "has"} noticed before they set off` : toCome;
    const bars = stretches.map(({ from, to, kind, colour }) => {
      const [y, height] = kind === "risky" ? [0, 10] : [3.5, 3];
      return h("rect", { x: from, width: to - from, y, height, fill: colour });
    });
    return h(
      ".chance",
      { role: "group", "aria-label": title, class: toneOf(unnoticed) },
      h("strong", null, exact ? "" : "≈", percent(unnoticed)),
      h("span", null, title),
      h(
        "svg.profile",
        { viewBox: `0 0 ${chances.steps.length} 10`, preserveAspectRatio: "none", "aria-hidden": true },
        bars,
      ),
      h("p.row", null, icon(who ? "eye" : "check"), who ? `${who} ${verb}` : nobody),
    );
  }
}
