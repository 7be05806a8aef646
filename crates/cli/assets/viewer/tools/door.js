// Doors, to put between two posts, open, shut and remove.

import { query } from "../api.js";
import { UP, add, cross, groundDistance, mix, subtract, unit } from "../vector.js";
import { edit, freeId, obstacleAt } from "./edit.js";
import { FirstEnd } from "./two-points.js";

/** @import { Kit, Tool } from "../toolbar.js" */
/** @import { Vector } from "../vector.js" */

/** A leaf's size, in the agent's heights. */
const LEAF = { height: 1.2, halfThickness: 0.03 };

/** @param {Kit} kit @returns {Tool} */
export function doorTool(kit) {
  const { world } = kit;
  const first = new FirstEnd(kit, "door");
  const all = () => world.state.navmesh?.obstacles ?? [];

  /** @param {Vector} start @param {Vector} end */
  const put = async (start, end) => {
    const { height, radius } = world.body;
    if (groundDistance(start, end) < Math.max(radius, world.state.cellSize)) {
      throw new Error("The two posts of a door must be apart. Click the other one, or press Escape.");
    }
    // Posts are clicked at any height, and the door stands on the floor below them.
    const [x, , z] = mix(start, end, 0.5);
    const at = world.toUser([x, Math.min(start[1], end[1]) + world.state.cellHeight, z]);
    const bottom = world.toMesh((await query("ground", { at, below: true })).point)[1];
    const aside = unit(cross(subtract(end, start), UP));
    const corner = (/** @type {Vector} */ post, /** @type {number} */ side) =>
      world.toUser(add(post, aside, side * LEAF.halfThickness * height));
    const points = [corner(start, 1), corner(end, 1), corner(end, -1), corner(start, -1)];
    const prism = { points, bottom, top: bottom + LEAF.height * height };
    await edit(world, "door", { op: "add_obstacle", id: freeId(all()), prism, door: {} });
    first.set(null);
  };

  return {
    ...first.tool,
    hint: "Click both posts of a doorway. Click a door to open or shut it, or Shift-click to remove it.",
    async click({ point, shift }) {
      if (first.point) return put(first.point, point);
      const doors = all().filter(({ isOpen }) => isOpen !== null);
      const door = obstacleAt(world, doors, point, world.state.agent.height / 5);
      if (!door) return first.set(point);
      const op = shift ? "remove_obstacle" : door.isOpen ? "shut_door" : "open_door";
      return edit(world, "door", { op, id: door.id });
    },
  };
}
