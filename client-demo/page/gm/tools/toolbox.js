/** The tools that add things to the map, in the toolbar's order. */

import * as presets from "../presets.js";
import { AlarmTool } from "./alarms.js";
import { CreatureTool } from "./creatures.js";
import { EffectTool } from "./effects.js";
import { PointTool } from "./points.js";
import { StairsTool } from "./stairs.js";
import { TrapTool } from "./traps.js";
import { DoorTool, WallTool } from "./walls.js";
import { ZoneTool } from "./zones.js";

/** @import {IconName} from "../../ui/icons.js" */
/** @import {GmState} from "../state.js" */
/** @import {BuildTool} from "./build.js" */

/** @param {GmState} gm */
export function buildTools(gm) {
  /** @param {typeof BuildTool} Kind @param {string} name @param {IconName} iconName @param {string} key @param {presets.Presets} choices @param {string} hint */
  const tool = (Kind, name, iconName, key, choices, hint) => new Kind(gm, { name, iconName, key, hint }, choices);
  return [
    tool(CreatureTool, "Creature", "person", "c", presets.CREATURES, "Click where it stands"),
    tool(
      WallTool,
      "Wall",
      "wall",
      "w",
      presets.WALLS,
      "Click each corner, and the last one twice · Shift ignores the grid",
    ),
    tool(DoorTool, "Door", "door", "d", presets.DOORS, "Click a wall, or drag along it · In a gap, click each side"),
    tool(PointTool, "Light", "flame", "l", presets.LIGHTS, "Click to place it"),
    tool(
      ZoneTool,
      "Zone",
      "zone",
      "z",
      presets.ZONES,
      "Drag a rectangle, or click each corner and then the first again",
    ),
    tool(TrapTool, "Trap or clue", "trap", "t", presets.OBJECTS, "Click to place it"),
    tool(AlarmTool, "Alarm", "bell", "a", presets.ALARMS, ""),
    tool(StairsTool, "Stairs", "stairs", "s", {}, "Click where the stairs are on this floor"),
    tool(EffectTool, "Effect", "hourglass", "e", {}, ""),
  ];
}
