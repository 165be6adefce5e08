/** All the files of one drop, from sending them to carrying out what the GM accepted. */

import { keep } from "../../store.js";
import { plainMessage } from "../../ui/faults.js";
import { withPicture } from "../dialogs/art-sharing.js";
import { MapFile } from "./map-file.js";
import { Offers } from "./offers.js";
import { Picture } from "./picture.js";

/** @import {Json} from "../../types.js" */
/** @import {GmState} from "../state.js" */
/** @import {Target} from "./picture.js" */

export class Batch {
  /** @type {MapFile[]} */ maps = [];
  /** Those that are not yet a scene or its art. @type {Picture[]} */ pictures = [];
  /** Why pictures could not be read. @type {string[]} */ errors = [];
  busy = false;
  /** Settles when the work under way ends. @type {Promise<unknown>} */ idle = Promise.resolve();
  /** The scene that is on show once the maps are in. @type {Target[]} */ #onShow = [];
  /** Whether the scene that was on show at the drop had Approve finds on. New scenes take that from it. */ #approval;

  /** @param {GmState} gm @param {Json} fields For `import-file`. */
  constructor(gm, fields) {
    this.gm = gm;
    this.fields = fields;
    this.#approval = gm.live?.snapshot.approval;
    this.offers = new Offers(gm);
    keep("page", this, "busy");
  }

  /** The scenes that the files have made or updated. */
  get placed() {
    return this.maps.flatMap(({ placed }) => placed);
  }

  /** The files that turned out to hold a creature. */
  get creatures() {
    return this.maps.filter(({ isCreature }) => isCreature).map(({ file }) => file);
  }

  /** The scenes that a picture could be the art of. @returns {Target[]} */
  get targets() {
    const made = this.placed.flatMap(({ scene, new: fresh }) => (fresh ? { ...fresh, id: scene } : []));
    return [...made, ...this.#onShow.filter(({ id }) => !made.some((scene) => scene.id === id))];
  }

  /** Do one thing at a time, so that a double click acts once. @param {() => Promise<unknown>} work */
  async run(work) {
    if (this.busy) return;
    this.busy = true;
    const working = work().finally(() => {
      this.busy = false;
    });
    this.idle = working.catch(() => {});
    await working;
  }

  /** @param {File[]} maps @param {File[]} pictures */
  async start(maps, pictures) {
    await this.#bringIn(maps.map((file) => new MapFile(this.gm, file, this.fields)));
    if (this.gm.live) {
      const { id, width, height, image } = this.gm.scene;
      this.#onShow = [{ id, name: this.gm.sceneName(), width, height, has_art: Boolean(image?.asset) }];
    }
    await this.addPictures(pictures);
  }

  /** Read pictures, and suggest a use for each. @param {File[]} files */
  async addPictures(files) {
    /** @type {Picture[]} */
    const added = [];
    for (const file of files) {
      try {
        const stored = await this.gm.client.upload(file, "store-picture", { filename: file.name });
        added.push(new Picture(file, stored, await createImageBitmap(file)));
      } catch (error) {
        this.errors.push(`Cannot import ${file.name}. ${plainMessage(/** @type {Error} */ (error).message)}`);
      }
    }
    this.pictures.push(...added);
    const pairs = added.flatMap((picture) => this.targets.map((target) => ({ picture, target })));
    pairs.sort((one, other) => other.picture.likeness(other.target) - one.picture.likeness(one.target));
    for (const { picture, target } of pairs) {
      // A picture that comes with a map is for it. One that comes alone must suit a scene that lacks one.
      const withMap = this.placed.some(({ scene }) => scene === target.id);
      const suits = target.has_art ? withMap && picture.fits(target) : withMap || picture.fits(target);
      const free = picture.isNewScene && !this.pictures.some(({ use }) => use === target.id);
      if (free && (suits || target.id === this.fields.scene)) picture.use = target.id;
    }
  }

  /** Make scenes of the pictures that are to be ones. */
  async importPictures() {
    const chosen = this.pictures.filter(({ isNewScene }) => isNewScene);
    const maps = chosen.map((picture) => {
      const { width, grid } = picture.layout();
      return new MapFile(this.gm, picture.file, { mode: "ask", width }, grid);
    });
    this.pictures = this.pictures.filter(({ isNewScene }) => !isNewScene);
    await this.#bringIn(maps);
  }

  /** Put the first of these files' scenes on show. @param {MapFile[]} maps */
  async show(maps) {
    const [first] = maps.flatMap(({ placed }) => placed);
    if (first) await this.gm.open(first.scene);
    await this.gm.refresh();
  }

  /** Carry out all that the GM has accepted: one step to undo in each scene. */
  async finish() {
    this.offers.check();
    for (const map of this.maps.filter(({ placed }) => placed.length)) {
      const before = map.placed[0].scene;
      await map.reread();
      for (const picture of this.pictures) if (picture.use === before) picture.use = map.placed[0].scene;
    }
    /** @type {Map<string, Json[]>} */
    const edits = new Map();
    /** @param {string} scene @param {Json[]} commands */
    const add = (scene, ...commands) => edits.set(scene, [...(edits.get(scene) ?? []), ...commands]);
    for (const { placed, labels } of this.maps) {
      for (const { id, scene, new: fresh } of placed) {
        if (fresh) add(scene, ...this.offers.commands(fresh));
        if (fresh && this.#approval) add(scene, { type: "set-scene", approval: true });
        const label = labels.get(id) ?? fresh?.label;
        if (label !== fresh?.label) add(scene, { type: "set-scene", label: label || null });
      }
    }
    for (const { use, stored } of this.pictures) {
      if (this.targets.some(({ id }) => id === use))
        add(use, { type: "set-scene", image: withPicture(this.gm.client.scenes.get(use)?.snapshot, stored.asset) });
    }
    for (const [scene, commands] of edits) if (commands.length) await this.gm.call("batch", { scene, commands });
    this.offers.remember();
    await this.gm.refresh();
  }

  /** @param {MapFile[]} maps */
  async #bringIn(maps) {
    this.maps.push(...maps);
    for (const map of maps) await map.bringIn();
    await this.show(maps);
  }
}
