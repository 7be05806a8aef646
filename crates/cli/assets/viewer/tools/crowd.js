// A crowd that is sent to a point, or after the walking character.

import { COLORS, Sketch } from "../sketch.js";

/** @import { Kit, Tool } from "../toolbar.js" */

/** @type {Record<string, string | undefined>} */
const DOING = {
  idle: "waiting",
  arrived: "arrived",
  blocked: "held up",
  unreachable: "unable to get there",
  off_mesh: "with no ground",
};

/** @param {Kit} kit @returns {Tool} */
export function crowdTool({ world, simulation, present }) {
  simulation.listeners.push(() => {
    const { monsters, goal, isChasing } = simulation.actors;
    if (monsters.length === 0) return present(null);
    const sketch = new Sketch();
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const { at, state } of monsters) {
      sketch.agent(at, world.body, state === "unreachable" ? COLORS.red : COLORS.orange);
      const doing = DOING[state] ?? "on their way";
      counts.set(doing, (counts.get(doing) ?? 0) + 1);
    }
    const parts = [...counts].sort().map(([doing, count]) => `${count} ${doing}`);
    const errand = isChasing ? ". They chase the character" : "";
    present(goal ? sketch.dot(goal, COLORS.white) : sketch, `Agents: ${parts.join(", ")}${errand}`);
  });

  return {
    hint: "Click to gather a crowd, then a goal, or the Walk tool's character to chase it. Shift-click gathers anew.",
    async click({ point, ray, shift }) {
      if (shift || simulation.actors.monsters.length === 0) return simulation.order({ order: "gather", at: point });
      if (world.hits(ray, "Walk")) return simulation.order({ order: "chase" });
      return simulation.order({ order: "send", at: await world.place(point, "goal") });
    },
    clear: () => simulation.order({ order: "dismiss" }),
  };
}
