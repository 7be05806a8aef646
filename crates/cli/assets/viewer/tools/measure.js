// A ray, and the nearest wall.

import { query } from "../api.js";
import { show } from "../dom.js";
import { COLORS, Sketch, circle } from "../sketch.js";
import { add, clamp, groundDistance, scale, subtract } from "../vector.js";
import { placeEnd, twoPoints } from "./two-points.js";

/** @import { Kit, Tool } from "../toolbar.js" */
/** @import { Vector } from "../vector.js" */
/** @import { World } from "../world.js" */

const MOST_RAY_POINTS = 2000;

/** @param {Kit} kit @returns {Tool} */
export function raycastTool(kit) {
  const { world } = kit;
  const clicks = twoPoints(kit, async (clicked, to) => {
    const sketch = new Sketch();
    const { point: from, remarks } = await placeEnd(world, sketch, clicked, "start");
    const ray = await query("raycast", { from: world.toUser(from), to: world.toUser(to) });
    const way = await overGround(world, from, ray.hit ? world.toMesh(ray.point) : to);
    const end = way[way.length - 1];
    sketch.line([end, to], COLORS.white, 1).line(way, COLORS.yellow, 4);
    const length = show(groundDistance(from, end));
    if (!ray.hit) return [sketch.dot(to, COLORS.white), [...remarks, `Clear for all ${length}`].join(". ")];
    remarks.push(`Hit after ${length}, at ${ray.point.map(show).join(", ")}`);
    return [withNormal(world, sketch, ray), remarks.join(". ")];
  });
  return { hint: "Click a start and where to aim. Shift-click aims again.", ...clicks };
}

/**
 * The ground along a straight way that no wall is in, about a point for each cell.
 * @param {World} world @param {Vector} from @param {Vector} to
 */
async function overGround(world, from, to) {
  const steps = clamp(Math.ceil(groundDistance(from, to) / world.state.cellSize), 1, MOST_RAY_POINTS);
  const by = world.toUser(scale(subtract(to, from), 1 / steps));
  /** @type {{ points: Vector[] }} */
  const { points } = await query("slide", { from: world.toUser(from), by, steps });
  return [from, ...points.map((point) => world.toMesh(point))];
}

/** @param {Kit} kit @returns {Tool} */
export function wallTool(kit) {
  const { world } = kit;
  const clicks = twoPoints(kit, async (clicked, rim) => {
    const sketch = new Sketch();
    const { point: center, remarks } = await placeEnd(world, sketch, clicked, "point");
    const radius = groundDistance(center, rim);
    const wall = await query("wall", { at: world.toUser(center), radius });
    sketch.line(circle(center, radius), COLORS.white, 2);
    if (!wall.point) return [sketch, [...remarks, `No wall within ${show(radius)}`].join(". ")];
    sketch.line(circle(center, wall.distance), COLORS.yellow, 3);
    return [
      withNormal(world, sketch, wall),
      [...remarks, `The nearest wall is ${show(wall.distance)} away`].join(". "),
    ];
  });
  return { hint: "Click a point, then how far round it to look for a wall.", ...clicks };
}

/** @param {World} world @param {Sketch} sketch @param {{ point: Vector, normal: Vector }} hit */
function withNormal(world, sketch, { point, normal }) {
  const ends = [point, add(point, normal, world.state.agent.height)].map((end) => world.toMesh(end));
  return sketch.line(ends, COLORS.pink, 3).dot(ends[0], COLORS.pink).key("wall and its normal", COLORS.pink);
}
