import type {
  KnownToken,
  Light,
  LightOutline,
  RememberedDoor,
  SceneObject,
  Snapshot,
  Wall,
  Zone,
} from "../client/protocol.js";
import type { Pen } from "./map/pen.js";
import type { Child } from "./ui/dom.js";

export type { Light, SceneObject, Wall, Zone };
export type Point = [number, number];
export type Scene = Snapshot;
export type Token = KnownToken;
export type PlacedToken = Token & { at: Point };
// biome-ignore lint/suspicious/noExplicitAny: forms and patches hold whatever a schema allows, and the server checks them
export type Json = Record<string, any>;

/** Something on the map, and the list that holds it. */
export type Item =
  | { kind: "tokens"; thing: PlacedToken }
  | { kind: "lights"; thing: Light }
  | { kind: "objects"; thing: SceneObject }
  | { kind: "walls"; thing: Wall }
  | { kind: "zones"; thing: Zone };

/** What the map shows: every light, for those who see everything, or else the ground in sight. */
export interface MapContent {
  scene: Scene;
  lightOutlines?: Map<string, LightOutline>;
  visible?: Point[][] | null;
  clear?: Point[][] | null;
  /** The ground seen before, in layers that are each filled by themselves. */
  explored?: Point[][][];
  /** More of it, as a picture that the device holds. */
  oldPlan?: ImageBitmap;
  /** Those that are out of view, as last seen. */
  doors?: RememberedDoor[];
}

export interface Keys {
  shiftKey: boolean;
  altKey: boolean;
}

export interface Drag {
  move(point: Point, keys: Keys): void;
  drop(): unknown;
}

/** What the pointer and the keyboard do on the map. */
export interface Tool {
  /** A press that may become a drag. Without one, dragging pans. */
  grab?(point: Point, press: Keys & { pointerType: string }): Drag | undefined;
  tap?(point: Point, keys: Keys): unknown;
  /** The second half of a double click or tap, whose first half was a `tap` at this point. */
  doubleTap?(point: Point): unknown;
  /** A right click or a long press. */
  inspect?(point: Point): unknown;
  /** With no point, the pointer has left the map. */
  hover?(point: Point | undefined, keys: Keys): void;
  /** An arrow key. Gives the point to keep in view, or nothing to let the cursor move. */
  step?(way: Point): Point | undefined;
  /** What Enter does in place of a tap, while there is something to confirm. */
  confirm?: (() => unknown) | undefined;
  /** What Delete does in place of deleting the selection. */
  erase?(): unknown;
  /** Gives whether there was anything to cancel. */
  cancel?(): boolean;
  /** Called before the page is drawn, to ask the server about whatever has changed. */
  update?(): void;
  draw?(pen: Pen): void;
  /** Files were imported while it was in hand, and their scene is now on show. */
  afterImport?(): void;
  /** What floats above the GM's map. */
  bar?(): Child;
  /** What the GM's sidebar shows in place of the selection. */
  panel?(): Child;
  readonly hint?: string;
}
