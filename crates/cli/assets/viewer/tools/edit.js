// What the tools that change the navmesh have in common.

import { tell } from "../notices.js";
import { clamp, groundDistance, mix } from "../vector.js";

/** @import { Obstacle, Placed } from "../api.js" */
/** @import { Vector } from "../vector.js" */
/** @import { World } from "../world.js" */

/** @param {Placed[]} placed */
export function freeId(placed = []) {
  const taken = new Set(placed.map(({ id }) => id));
  let id = 1;
  while (taken.has(id)) id += 1;
  return id;
}

/** @type {Record<string, [string, string]>} */
const VERBS = {
  add: ["Added", "adding"],
  remove: ["Removed", "removing"],
  move: ["Moved", "moving"],
  open: ["Opened", "opening"],
  shut: ["Shut", "shutting"],
};

/**
 * Sends a change, which is one step for Undo unless it carries on a gesture, and says what it did.
 * @param {World} world
 * @param {string} noun
 * @param {{ op: string, id: number, [field: string]: unknown }} request
 * @param {number} [gesture]
 */
export async function edit(world, noun, request, gesture) {
  const [done, doing] = VERBS[request.op.split("_")[0]];
  await world.change("edit", { ...request, tag: { label: `${doing} ${noun} ${request.id}`, gesture } });
  tell(`${done} ${noun} ${request.id}`);
}

/**
 * The obstacle that a point is in or on, or within some slack of.
 * @param {World} world @param {Obstacle[]} obstacles @param {Vector} point @param {number} slack
 */
export function obstacleAt(world, obstacles, point, slack = world.state.cellSize / 20) {
  return obstacles.find(({ points, height }) => {
    const outline = points.map((corner) => world.toMesh(corner));
    const above = point[1] - outline[0][1];
    return above > -slack && above < height + slack && distanceOutside(outline, point) <= slack;
  });
}

/** Seen from above. @param {Vector[]} outline @param {Vector} point */
function distanceOutside(outline, point) {
  const [x, , z] = point;
  let [isInside, nearest] = [false, Infinity];
  outline.forEach((start, place) => {
    const end = outline[(place + 1) % outline.length];
    const [dx, dz] = [end[0] - start[0], end[2] - start[2]];
    if (start[2] > z !== end[2] > z && x < start[0] + (dx * (z - start[2])) / dz) isInside = !isInside;
    const share = ((x - start[0]) * dx + (z - start[2]) * dz) / (dx * dx + dz * dz || 1);
    nearest = Math.min(nearest, groundDistance(point, mix(start, end, clamp(share, 0, 1))));
  });
  return isInside ? 0 : nearest;
}
