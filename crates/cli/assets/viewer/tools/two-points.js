// What the tools that ask about two points have in common.

import { Refusal } from "../api.js";
import { COLORS, Sketch } from "../sketch.js";

/** @import { Kit, Tool } from "../toolbar.js" */
/** @import { Vector } from "../vector.js" */

/**
 * Clicks set the first and the second point in turn; with Shift, only the second moves.
 * @param {Kit} kit
 * @param {(first: Vector, second: Vector) => Promise<[Sketch, ...(Node | string)[]]>} measure
 * @returns {Required<Omit<Tool, "hint">>}
 */
export function twoPoints({ world, present }, measure) {
  /** @type {Vector[]} */
  let points = [];
  let asked = 0;

  const update = async () => {
    const own = ++asked;
    const dots = points.reduce((sketch, point) => sketch.dot(point, COLORS.white), new Sketch());
    if (points.length < 2) return present(dots);
    try {
      const result = await measure(points[0], points[1]);
      if (own === asked) present(...result);
    } catch (error) {
      // A change may have taken the ground from under a point, which is this tool's business alone.
      if (!(error instanceof Refusal)) throw error;
      if (own === asked) present(dots, error.message);
    }
  };

  return {
    async click(point, shift) {
      const isSecond = points.length === 1 || (shift && points.length > 0);
      if (!isSecond) await world.snap(point);
      points = isSecond ? [points[0], point] : [point];
      await update();
    },
    clear() {
      points = [];
      return update();
    },
    update,
  };
}
