// Barrels and crates, to drop, drag and remove.

import { Refusal, query } from "../api.js";
import { UP, add, groundDistance, scale, subtract } from "../vector.js";
import { edit, freeId, obstacleAt } from "./edit.js";

/** @import { Obstacle } from "../api.js" */
/** @import { Kit, Tool } from "../toolbar.js" */
/** @import { Vector } from "../vector.js" */
/** @import { World } from "../world.js" */

/**
 * As the request `add_obstacle` takes it.
 * @typedef {{ id: number, box?: { center: Vector }, cylinder?: { base: Vector },
 *   prism?: { points: Vector[], bottom: number, top: number } }} Shape
 */

/** @param {Kit} kit @returns {Tool} */
export function obstacleTool({ world }) {
  const all = () => world.state.navmesh?.obstacles ?? [];
  /** @param {Vector} point */
  const find = (point) =>
    obstacleAt(
      world,
      all().filter(({ isOpen }) => isOpen === null),
      point,
    );

  return {
    hint: "Click to drop a barrel, or Shift-click for a crate. Drag one to move it, or click it to remove it.",
    async click({ point, shift }) {
      const clicked = find(point);
      if (clicked) return edit(world, "obstacle", { op: "remove_obstacle", id: clicked.id });
      const base = await footing(world, point, 0);
      if (!base) throw new Error("An obstacle must stand on the ground. Click where that is colored.");
      const [request, half] = [{ op: "add_obstacle", id: freeId(all()) }, world.body.height / 2];
      const box = { center: world.toUser(add(base, UP, half)), half_extents: [half, half, half] };
      const cylinder = { base: world.toUser(base), radius: half, height: 2 * half };
      return shift ? edit(world, "crate", { ...request, box }) : edit(world, "barrel", { ...request, cylinder });
    },
    grab(point) {
      const held = find(point);
      return held && dragging(world, held);
    },
  };
}

/**
 * Where something that is put at a point would stand, unless there is no ground there.
 * @param {World} world @param {Vector} point
 * @param {number} hole How far from its middle it has itself taken the navmesh away.
 * @returns {Promise<Vector | null>}
 */
async function footing(world, point, hole) {
  const slack = hole + 1.5 * world.body.radius + 2 * world.state.cellSize;
  const ground = await world.snap(point, slack).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
  });
  if (!ground || ground.isMoved) return null;
  return [point[0], Math.min(point[1], ground.point[1]) - world.state.cellHeight / 2, point[2]];
}

/** @param {World} world @param {Obstacle} held @returns {(point: Vector) => Promise<void>} */
function dragging(world, { id, points }) {
  const outline = points.map((corner) => world.toMesh(corner));
  const middle = scale(
    outline.reduce((sum, corner) => add(sum, corner)),
    1 / outline.length,
  );
  const hole = Math.max(...outline.map((corner) => groundDistance(corner, middle)));
  const gesture = Math.random();
  /** @type {Shape | undefined} */
  let shape;
  return async (point) => {
    shape ??= (await query("contents", {})).obstacles.find((/** @type {Shape} */ other) => other.id === id);
    const base = await footing(world, point, hole);
    if (!base || !shape) return;
    await edit(world, "obstacle", { ...moved(world, shape, subtract(base, middle)), op: "move_obstacle" }, gesture);
  };
}

/** @param {World} world @param {Shape} shape @param {Vector} by In the navmesh's axes. @returns {Shape} */
function moved(world, { box, cylinder, prism, ...rest }, by) {
  const move = (/** @type {Vector} */ point) => add(point, world.toUser(by));
  return {
    ...rest,
    box: box && { ...box, center: move(box.center) },
    cylinder: cylinder && { ...cylinder, base: move(cylinder.base) },
    prism: prism && { points: prism.points.map(move), bottom: prism.bottom + by[1], top: prism.top + by[1] },
  };
}
