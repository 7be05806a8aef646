// A crowd that is sent to a point, or after the walking character.

import { query } from "../api.js";
import { CHARACTER } from "../simulation.js";
import { COLORS, Sketch } from "../sketch.js";
import { distance, groundDistance } from "../vector.js";

/** @import { Kit, Tool } from "../toolbar.js" */
/** @import { Vector } from "../vector.js" */

const AGENTS = 24;
/** @type {Record<string, string | undefined>} */
const DOING = {
  idle: "waiting",
  arrived: "arrived",
  unreachable: "unable to get there",
  off_mesh: "with no ground",
};

/** @param {Kit} kit @returns {Tool} */
export function crowdTool({ world, simulation, present }) {
  /** @type {Vector | null} */
  let goal = null;
  let note = "";

  simulation.listeners.push(() => {
    const { monsters } = simulation;
    if (monsters.length === 0) return present(null);
    const sketch = new Sketch();
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const { at, state } of monsters) {
      sketch.agent(at, world.state.agent, state === "unreachable" ? COLORS.red : COLORS.orange);
      const doing = DOING[state] ?? "on their way";
      counts.set(doing, (counts.get(doing) ?? 0) + 1);
    }
    const parts = [...counts].sort().map(([doing, count]) => `${count} ${doing}`);
    present(goal ? sketch.dot(goal, COLORS.white) : sketch, `Agents: ${parts.join(", ")}${note}`);
  });

  /** @param {Vector} center */
  const gather = async (center) => {
    const around = { at: world.toUser(center), radius: simulation.radius * 9 };
    const spots = await Promise.all(
      Array.from({ length: AGENTS * 3 }, (_, seed) => query("random", { ...around, seed })),
    );
    /** @type {{ id: number, at: Vector }[]} */
    const agents = [];
    for (const at of spots.map(({ point }) => world.toMesh(point))) {
      const isFree = agents.every((other) => groundDistance(other.at, at) > 2 * simulation.radius);
      if (agents.length < AGENTS && isFree) agents.push({ id: CHARACTER + 1 + agents.length, at });
    }
    await simulation.replace(simulation.monsters, agents);
  };

  return {
    hint: "Click to gather a crowd, then a goal, or the Walk tool's character to chase it. Shift-click gathers anew.",
    async click(clicked, shift) {
      const { character, monsters } = simulation;
      goal = null;
      note = "";
      if (shift || monsters.length === 0) return gather(clicked);
      if (character && distance(character.at, clicked) < 1.5 * world.state.agent.height) {
        note = ". They chase the character";
        return simulation.order({ follow: CHARACTER });
      }
      const { point, isMoved } = await world.snap(clicked);
      goal = point;
      note = isMoved ? ". The goal was moved onto the navmesh" : "";
      return simulation.order({ to: point });
    },
    clear: () => simulation.replace(simulation.monsters, []),
  };
}
