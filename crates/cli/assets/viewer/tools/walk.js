// A character that is steered with the keyboard, and slides along walls.

import { basis } from "../camera.js";
import { complain, isTyping, show } from "../dom.js";
import { CHARACTER } from "../simulation.js";
import { COLORS, Sketch } from "../sketch.js";
import { add, groundDistance, scale, subtract, unit } from "../vector.js";

/** @import { Kit, Tool } from "../toolbar.js" */
/** @import { Vector } from "../vector.js" */

/** Each key's share of right and of ahead. @type {Record<string, [number, number]>} */
const KEYS = {
  KeyW: [0, 1],
  KeyA: [-1, 0],
  KeyS: [0, -1],
  KeyD: [1, 0],
  ArrowUp: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, -1],
  ArrowRight: [1, 0],
};
const TRAIL_POINTS = 600;

/** @param {Kit} kit @returns {Tool} */
export function walkTool({ world, simulation, present }) {
  /** Where the character has been; it stands at the end. @type {Vector[]} */
  let trail = [];
  /** @type {Set<string>} */
  const held = new Set();

  /** @param {number} share How much of a full stride it made. */
  const doing = (share) => {
    if (held.size === 0) return "Standing";
    return share < 0.01 ? "Stopped" : share < 0.99 ? "Sliding along a wall" : "Walking";
  };

  simulation.listeners.push((seconds) => {
    const at = simulation.character?.at;
    if (!at) return present(null);
    const from = trail.at(-1) ?? at;
    const stride = groundDistance(from, at);
    if (stride > 0 || trail.length === 0) trail = [...trail.slice(-TRAIL_POINTS), at];
    if (held.size > 0) world.camera.target = add(world.camera.target, subtract(at, from));
    const sketch = new Sketch().line(trail, COLORS.pink, 3).agent(at, world.state.agent, COLORS.pink);
    const share = stride / (simulation.characterSpeed * seconds);
    present(sketch, `${doing(share)} at ${world.toUser(at).map(show).join(", ")}`);
  });

  const steer = () => {
    if (!simulation.character) return;
    const [right, ahead] = basis(world.camera.turn, Math.PI / 2);
    const way = [...held].reduce(
      (sum, key) => add(add(sum, right, KEYS[key][0]), ahead, KEYS[key][1]),
      scale(right, 0),
    );
    simulation.steer(scale(unit(way), simulation.characterSpeed)).catch(complain);
  };

  // The keys work whichever tool is in hand. A held key repeats, which keeps up with a turning view.
  addEventListener("keydown", (event) => {
    if (!simulation.character || isTyping(event) || event.ctrlKey || event.metaKey || !(event.code in KEYS)) return;
    event.preventDefault();
    held.add(event.code);
    steer();
  });
  addEventListener("keyup", (event) => held.delete(event.code) && steer());
  addEventListener("blur", () => {
    held.clear();
    steer();
  });

  /** @param {Vector[]} places One, or none. */
  const put = async (places) => {
    const { character } = simulation;
    const coming = places.map((at) => ({ id: CHARACTER, at }));
    await simulation.replace(character ? [character] : [], coming);
    trail = [];
  };

  return {
    hint: "Click to place the character, and steer with W, A, S, D or the arrows.",
    click: async (point) => put([(await world.snap(point)).point]),
    clear: () => put([]),
  };
}
