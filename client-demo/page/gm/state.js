/** The GM's state: the scene on show, what is selected, the campaign, and its scenes, seats and rule systems. */

import { LISTS } from "../../client/snapshot.js";
import { centreOf } from "../map/pick.js";
import { saved } from "../saved.js";
import { PageState } from "../state.js";
import { keep } from "../store.js";
import { freshId, itemOf, sceneTitle } from "../things.js";
import { closeDialogs } from "../ui/dialog.js";
import { schemaFields } from "../ui/schema-fields.js";
import { mustAsk, sendAsking } from "./table-dice.js";

/** @import {Client} from "../../client/client.js" */
/** @import {About, CampaignEntry, Results, SceneEntry, SeatEntry, SystemEntry} from "../../client/protocol.js" */
/** @import {Sentence} from "../../client/wording.js" */
/** @import {Item, Json, Point, Tool} from "../types.js" */

export const DEFAULT_RULES = "perception-dc";

export class GmState extends PageState {
  /** Unknown until the first answer. @type {SceneEntry[] | undefined} */ scenes;
  /** @type {CampaignEntry} */ campaign = { ruleset: DEFAULT_RULES, chosen: false, characters: [] };
  /** @type {SeatEntry[]} */ seats = [];
  /** @type {SystemEntry[]} */ systems = [];
  /** @type {About | undefined} */ about;
  /** Why the chosen scene cannot open, if it cannot. */ openError = "";
  /** @type {string[]} */ selection = [];
  /** The tokens whose view the map shows, in place of the GM's. @type {{name: string, tokens: string[]} | undefined} */ viewAs;
  /** Who the hiding map is for, and the group that it hides from. @type {{token: string, group: string} | undefined} */ hiding;
  /** Whether a dialog has stepped aside for a click on the map. Only the map works meanwhile. */ pickingSpot = false;
  /** The spots of the trigger that is being edited. @type {{scene: string, at: Point}[]} */ pins = [];
  /** The ids of the things that it names. @type {string[]} */ pinnedThings = [];
  /** Whether the GM can read a sentence in the feed just now. @type {(sentence: Sentence) => boolean} */
  isInFeed = () => false;
  /** The scenes of each import on this page. @type {string[][]} */ importedTogether = [];
  #systemsStale = true;

  /** @param {Client} client */
  constructor(client) {
    super(client);
    keep("page", this, "scenes", "campaign", "seats", "systems", "about", "pickingSpot");
    keep("scene", this, "openError", "selection", "viewAs", "hiding");
    client.on("update", (live, events) => live === this.live && this.highlight.follow(events));
    const refresh = () => this.refresh().catch(() => {});
    const follow = () => {
      this.call("follow-campaign").catch(() => {});
      refresh();
    };
    client.on("campaign-changed", refresh);
    client.on("status", (status) => {
      if (status !== "online") return;
      // The server may have been restarted with other house rules, or with the scene mended.
      this.#systemsStale = true;
      if (this.openError) this.open(this.sceneId).catch(() => {});
      follow();
    });
    client.on("scene-closed", (id) => {
      if (id !== this.sceneId) return;
      this.sceneId = "";
      closeDialogs();
      client.unfollow(id).then(refresh, () => {});
    });
    follow();
  }

  /** Read the campaign, and its scenes, seats and webhooks. They have no events that say how they changed. */
  async refresh() {
    const [{ scenes }, { seats }, campaign, about, { systems }] = await Promise.all([
      this.call("list-scenes"),
      this.call("list-seats"),
      this.call("get-campaign"),
      this.call("server-info"),
      this.#systemsStale ? this.call("list-systems") : this,
    ]);
    for (const [name, value] of Object.entries({ scenes, seats, campaign, about }))
      if (JSON.stringify(value) !== JSON.stringify(Object(this)[name])) Object(this)[name] = value;
    this.systems = systems;
    this.#systemsStale = false;
    if (scenes.some(({ id }) => id === this.sceneId)) return;
    const next = scenes.find(({ id }) => id === saved.get("scene")) ?? scenes[0];
    if (next) await this.open(next.id);
    else this.sceneId = "";
  }

  /**
   * Send a command that changes something that `refresh` reads, and catch up with it.
   * @template {keyof Results} T @param {T} type @param {Json} fields
   */
  async callAndRefresh(type, fields) {
    const result = await this.call(type, fields);
    await this.refresh();
    return result;
  }

  /** Put a scene on show, or else the reason why it cannot open. @param {string} id */
  async open(id) {
    const left = this.sceneId;
    if (id === left && !this.openError) return;
    this.openError = "";
    this.use(this.selectTool);
    this.sceneId = id;
    saved.set("scene", id);
    if (left) await this.client.unfollow(left);
    if (id !== this.sceneId) return; // Another was chosen meanwhile, and nothing would unfollow this one.
    await this.client.follow(id, { outlines: true }).catch((error) => {
      if (error.code !== "not-found") throw error;
      if (id === this.sceneId) this.openError = error.message;
    });
  }

  get selectTool() {
    return this.board.usualTool;
  }

  /** What the GM calls a scene. @param {string} [id] */
  sceneName(id = this.sceneId) {
    return sceneTitle(this.#sceneEntry(id) ?? { id });
  }

  /** The list of scenes lags a little, so the scene on show speaks for itself. @param {string} id */
  isPreparing(id) {
    return Boolean(this.#sceneEntry(id)?.preparing);
  }

  /** @param {string} id */
  #sceneEntry(id) {
    return this.client.scenes.get(id)?.snapshot ?? this.scenes?.find((each) => each.id === id);
  }

  /** @param {string} ruleset */
  systemNamed(ruleset) {
    return this.systems.find(({ name }) => name === ruleset);
  }

  /** The name of the scene's rules. */
  get ruleset() {
    return this.scene.ruleset ?? DEFAULT_RULES;
  }

  get system() {
    return this.systemNamed(this.ruleset);
  }

  /** The heroes on the roster. */
  get heroes() {
    return this.campaign.characters.filter(({ hero }) => hero);
  }

  /** The conditions that matter under the scene's rules. */
  get conditions() {
    return this.system?.conditions ?? [];
  }

  /** The effects that the scene's rules name. */
  get effects() {
    return this.system?.effects ?? [];
  }

  /**
   * The fields that the scene's rules add.
   * @param {Item["kind"] | "senses"} place @param {string} [under] The path to their values.
   */
  systemFields(place, under) {
    return schemaFields(this.system?.fields[place], under);
  }

  /** The selected things that still exist. */
  get selected() {
    return this.live ? this.selection.flatMap((id) => itemOf(this.scene, id) ?? []) : [];
  }

  /** @param {string[]} ids */
  select(ids) {
    this.selectTool.cancel?.();
    // Its panel would cover the selection.
    if (this.board.tool.panel) this.use(this.selectTool);
    this.selection = ids;
  }

  /** Add something to the selection, or take it out. @param {string} id */
  toggle(id) {
    const { selection } = this;
    this.select(selection.includes(id) ? selection.filter((other) => other !== id) : [...selection, id]);
  }

  /** Select something, and bring it into view. @param {string} id */
  goTo(id) {
    const item = itemOf(this.scene, id);
    if (item) this.board.camera.reveal(centreOf(item));
    this.select([id]);
  }

  /** @param {Tool} tool */
  use(tool) {
    this.board.tool.cancel?.();
    this.board.chosenTool = tool;
  }

  /** Use a tool that was asked for from beside the map, which takes no clicks while it shows another's view. @param {Tool} tool */
  pointWith(tool) {
    this.viewAs = undefined;
    this.use(tool);
    this.board.focus();
  }

  /** @override @type {PageState["send"]} */
  send(type, fields) {
    return mustAsk(type) ? sendAsking(this, type, fields) : super.send(type, fields);
  }

  /** Change one thing. @param {(typeof LISTS)[number]} kind @param {string} id @param {Json} patch */
  put(kind, id, patch) {
    return this.send("put", { [kind]: [{ ...patch, id }] });
  }

  /** Send commands as one step to undo. @param {Json[]} commands */
  sendAll(commands) {
    return commands.length > 1 ? this.send("batch", { commands }) : this.send(commands[0].type, commands[0]);
  }

  /** An id that nothing in the scene has. @param {string} name @param {string[]} [besides] */
  freshId(name, besides = []) {
    const taken = new Set([...besides, ...LISTS.flatMap((kind) => this.scene[kind].map(({ id }) => id))]);
    return freshId(name, (id) => taken.has(id));
  }

  async removeSelected() {
    await this.send("remove", { ids: this.selected.map(({ thing }) => thing.id) });
    this.select([]);
    this.toast("Deleted. Undo brings it back.");
  }
}
