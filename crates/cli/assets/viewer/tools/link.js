// Links, to add and remove.

import { distance } from "../vector.js";
import { edit, freeId } from "./edit.js";
import { FirstEnd } from "./two-points.js";

/** @import { Kit, Tool } from "../toolbar.js" */
/** @import { Vector } from "../vector.js" */

/** @param {Kit} kit @returns {Tool} */
export function linkTool(kit) {
  const { world } = kit;
  const first = new FirstEnd(kit, "link");
  return {
    ...first.tool,
    hint: "Click both ends; with Shift on the second it goes one way. Click an end to remove a link.",
    async click({ point: clicked, shift }) {
      const links = world.state.navmesh?.links ?? [];
      const radius = Math.max(world.state.agent.radius, world.state.cellSize * 2);
      const isNear = (/** @type {Vector} */ end) => distance(world.toMesh(end), clicked) <= radius * 1.5;
      const old = first.point ? undefined : links.find(({ points }) => points.some(isNear));
      if (old) return edit(world, "link", { op: "remove_link", id: old.id });

      // An edge of the level is a natural place to click, and the navmesh ends short of it.
      const { point, isMoved } = await world.snap(clicked, 2 * radius);
      if (isMoved) throw new Error("Each end of a link must be on the navmesh. Click where the ground is colored.");
      if (!first.point) return first.set(point);
      if (distance(first.point, point) < radius) {
        throw new Error("The two ends of a link must be apart. Click the other one, or press Escape.");
      }
      const [from, to] = [first.point, point].map((end) => world.toUser(end));
      await edit(world, "link", { op: "add_link", id: freeId(links), from, to, radius, both_ways: !shift });
      first.set(null);
    },
  };
}
