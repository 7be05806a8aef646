// What the tools that take two clicks have in common.

import { withButtons } from "../advice.js";
import { Refusal } from "../api.js";
import { COLORS, Sketch } from "../sketch.js";
import { movedRemark } from "../world.js";

/** @import { Kit, Tool } from "../toolbar.js" */
/** @import { Vector } from "../vector.js" */
/** @import { World } from "../world.js" */

/**
 * Clicks set the first and the second point in turn; with Shift, only the second moves.
 * @param {Kit} kit
 * @param {(first: Vector, second: Vector) => Promise<[Sketch, ...(Node | string)[]]>} measure
 * @returns {Required<Pick<Tool, "click" | "clear" | "update">>}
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
      if (own === asked) present(dots, ...withButtons(error.message));
    }
  };

  return {
    async click({ point, shift }) {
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

/**
 * Puts a clicked point on the navmesh. If that moves it, the sketch shows how, and there is a remark.
 * @param {World} world @param {Sketch} sketch @param {Vector} clicked @param {string} what
 */
export async function placeEnd(world, sketch, clicked, what) {
  const { point, isMoved } = await world.snap(clicked);
  sketch.dot(clicked, COLORS.white);
  if (isMoved) sketch.line([clicked, point], COLORS.white, 1);
  return { point, remarks: isMoved ? [movedRemark(what, clicked, point)] : [] };
}

/** The first end of something that a second click will add. */
export class FirstEnd {
  /** @type {Vector | null} */
  point = null;

  /** @param {Kit} kit @param {string} noun */
  constructor({ present }, noun) {
    this.present = present;
    /** @type {Pick<Tool, "clear" | "begun">} */
    this.tool = { clear: () => this.set(null), begun: () => this.point && `the first end of a ${noun}` };
  }

  /** @param {Vector | null} point */
  set(point) {
    this.point = point;
    if (point) this.present(new Sketch().dot(point, COLORS.orange), "Now click the other end, or press Escape");
    else this.present(null);
  }
}
