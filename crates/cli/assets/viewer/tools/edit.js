// Tools that change the navmesh: obstacles and links.

import { fetchState, query } from "../api.js";
import { COLORS, Sketch } from "../sketch.js";
import { UP, add, distance, groundDistance, scale } from "../vector.js";

/** @import { Placed } from "../api.js" */
/** @import { Tool } from "../toolbar.js" */
/** @import { Vector } from "../vector.js" */
/** @import { World } from "../world.js" */

/** @param {Placed[]} placed */
function freeId(placed) {
  const taken = new Set(placed.map(({ id }) => id));
  let id = 1;
  while (taken.has(id)) id += 1;
  return id;
}

/**
 * Sends a change, and shows the navmesh that results.
 * @param {World} world @param {string} op @param {object} fields @param {string} done
 */
async function change(world, op, fields, done) {
  const { tiles } = await query(op, fields);
  await world.update(await fetchState("state"), "navmesh");
  world.present(null, tiles === undefined ? done : `${done}, and rebuilt ${tiles} ${tiles === 1 ? "tile" : "tiles"}`);
}

/** @param {World} world @returns {Tool} */
export function obstacleTool(world) {
  /** @type {(obstacle: Placed, point: Vector) => boolean} */
  const isAt = ({ points }, point) => {
    const outline = points.map((corner) => world.toMesh(corner));
    const middle = scale(
      outline.reduce((sum, corner) => add(sum, corner)),
      1 / outline.length,
    );
    const radius = Math.max(...outline.map((corner) => groundDistance(corner, middle)));
    return (
      groundDistance(point, middle) <= radius * 1.05 &&
      point[1] >= middle[1] &&
      point[1] <= middle[1] + 2 * Math.max(radius, world.state.agent.height)
    );
  };
  return {
    name: "Obstacle",
    hint: "Click to drop a barrel, or Shift-click for a crate. Click one to remove it.",
    async click(point, shift) {
      if (world.state.hasLevel && world.state.navmesh?.dynamic === false) await world.bakeWith({ dynamic: "true" });
      const obstacles = world.state.navmesh?.obstacles ?? [];
      const clicked = obstacles.find((obstacle) => isAt(obstacle, point));
      if (clicked) return change(world, "remove_obstacle", { id: clicked.id }, `Removed obstacle ${clicked.id}`);
      const [id, half] = [freeId(obstacles), world.state.agent.height / 2];
      // The click may have met the navmesh, which floats over the floor.
      const base = add(point, UP, -2 * world.state.cellHeight);
      const shape = shift
        ? { box: { center: world.toUser(add(base, UP, half)), half_extents: [half, half, half] } }
        : { cylinder: { base: world.toUser(base), radius: half, height: 2 * half } };
      return change(world, "add_obstacle", { id, ...shape }, `Added obstacle ${id}`);
    },
  };
}

/** @param {World} world @returns {Tool} */
export function linkTool(world) {
  /** @type {Vector | null} */
  let start = null;
  return {
    name: "Link",
    hint: "Click both ends; with Shift on the second it goes one way. Click an end to remove a link.",
    async click(point, shift) {
      const links = world.state.navmesh?.links ?? [];
      const radius = Math.max(world.state.agent.radius, world.state.cellSize * 2);
      const [from, to] = [start, world.toUser(point)];
      start = null;
      if (from)
        return change(
          world,
          "add_link",
          { id: freeId(links), from, to, radius, both_ways: !shift },
          `Added link ${freeId(links)}`,
        );
      const clicked = links.find(({ points }) => points.some((end) => distance(end, to) <= radius * 1.5));
      if (clicked) return change(world, "remove_link", { id: clicked.id }, `Removed link ${clicked.id}`);
      start = to;
      world.present(new Sketch().dot(point, COLORS.orange), "");
    },
    stop: () => void (start = null),
  };
}
