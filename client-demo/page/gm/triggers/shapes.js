/** A shape is an action in which `$name` stands for a field of its form. */

/** @import {Json} from "../../types.js" */

/** @param {unknown} part @returns {part is string} */
const isPlaceholder = (part) => typeof part === "string" && part.startsWith("$");

/** Whether a shape has a place for this field. @param {any} shape @param {string} key @returns {boolean} */
export const takes = (shape, key) =>
  typeof shape === "object" ? Object.values(shape).some((part) => takes(part, key)) : shape === `$${key}`;

/** An action from a shape and its form's values. @param {any} shape @param {Json} values @returns {any} */
export function fill(shape, values) {
  if (isPlaceholder(shape)) return values[shape.slice(1)];
  if (typeof shape !== "object") return shape;
  if (Array.isArray(shape)) return shape.map((part) => fill(part, values));
  return Object.fromEntries(Object.entries(shape).map(([key, part]) => [key, fill(part, values)]));
}

/** Whether `given` has this shape and no more. Fills in `values` as it goes. @param {any} shape @param {any} given @param {Json} values @returns {boolean} */
export function fits(shape, given, values) {
  if (isPlaceholder(shape)) {
    values[shape.slice(1)] = given;
    return given !== null;
  }
  if (typeof shape !== "object" || typeof given !== "object" || !given) return shape === given;
  return Object.keys({ ...shape, ...given }).every((key) => fits(shape[key], given[key], values));
}
