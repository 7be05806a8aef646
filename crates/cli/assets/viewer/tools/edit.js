// Tools that change the navmesh: obstacles and links.

import { COLORS, Sketch } from "../sketch.js";
import { UP, add, distance, groundDistance, scale } from "../vector.js";

/** @import { Placed } from "../api.js" */
/** @import { Kit, Tool } from "../toolbar.js" */
/** @import { Vector } from "../vector.js" */

/** @param {Placed[]} placed */
function freeId(placed) {
  const taken = new Set(placed.map(({ id }) => id));
  let id = 1;
  while (taken.has(id)) id += 1;
  return id;
}

/**
 * Sends a change, and shows the navmesh that results.
 * @param {Kit} kit @param {string} op @param {object} fields @param {string} done
 */
async function change({ world, present }, op, fields, done) {
  const { tiles } = await world.change("edit", { op, ...fields });
  present(null, tiles === undefined ? done : `${done}, and rebuilt ${tiles} ${tiles === 1 ? "tile" : "tiles"}`);
}

/** @param {Kit} kit @returns {Tool} */
export function obstacleTool(kit) {
  const { world, present } = kit;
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
    hint: "Click to drop a barrel, or Shift-click for a crate. Click one to remove it.",
    click(point, shift) {
      const obstacles = world.state.navmesh?.obstacles ?? [];
      const clicked = obstacles.find((obstacle) => isAt(obstacle, point));
      if (clicked) return change(kit, "remove_obstacle", { id: clicked.id }, `Removed obstacle ${clicked.id}`);
      const [id, half] = [freeId(obstacles), world.state.agent.height / 2];
      // The click may have met the navmesh, which floats over the floor.
      const base = add(point, UP, -2 * world.state.cellHeight);
      const shape = shift
        ? { box: { center: world.toUser(add(base, UP, half)), half_extents: [half, half, half] } }
        : { cylinder: { base: world.toUser(base), radius: half, height: 2 * half } };
      return change(kit, "add_obstacle", { id, ...shape }, `Added obstacle ${id}`);
    },
    clear: () => present(null),
  };
}

/** @param {Kit} kit @returns {Tool} */
export function linkTool(kit) {
  const { world, present } = kit;
  /** In the user's frame. @type {Vector | null} */
  let start = null;
  return {
    hint: "Click both ends; with Shift on the second it goes one way. Click an end to remove a link.",
    async click(clicked, shift) {
      const links = world.state.navmesh?.links ?? [];
      const radius = Math.max(world.state.agent.radius, world.state.cellSize * 2);
      const isNear = (/** @type {Vector} */ end) => distance(world.toMesh(end), clicked) <= radius * 1.5;
      const old = start ? undefined : links.find(({ points }) => points.some(isNear));
      if (old) return change(kit, "remove_link", { id: old.id }, `Removed link ${old.id}`);

      // An edge of the level is a natural place to click, and the navmesh ends short of it.
      const { point, isMoved } = await world.snap(clicked, 2 * radius);
      if (isMoved) throw new Error("Each end of a link must be on the navmesh. Click where the ground is colored.");
      if (!start) {
        start = world.toUser(point);
        return present(new Sketch().dot(point, COLORS.orange), "Now click the other end, or press Escape");
      }
      const link = { id: freeId(links), from: start, to: world.toUser(point), radius, both_ways: !shift };
      start = null;
      return change(kit, "add_link", link, `Added link ${link.id}`);
    },
    clear() {
      start = null;
      present(null);
    },
  };
}
