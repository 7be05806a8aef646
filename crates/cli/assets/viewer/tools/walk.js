// A character that is steered with the keyboard, and slides along walls.

import { basis } from "../camera.js";
import { isTyping, show } from "../dom.js";
import { complain } from "../notices.js";
import { COLORS, Sketch } from "../sketch.js";
import { add, distance, scale, subtract, unit } from "../vector.js";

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
/** In the agent's heights. A character that has come farther since the last frame was put there. */
const LONGEST_STRIDE = 1.5;

/** @param {Kit} kit @returns {Tool} */
export function walkTool({ world, simulation, present }) {
  /** Where the character has been; it stands at the end. @type {Vector[]} */
  let trail = [];
  /** @type {Set<string>} */
  const held = new Set();
  /** Whether the server has yet to hear that the last key is up. */
  let isReleased = false;

  /** @param {number} pace */
  const doing = (pace) => {
    if (pace < 0.01) return held.size === 0 ? "Standing" : "Stopped";
    return pace < 0.99 ? "Sliding along a wall" : "Walking";
  };

  simulation.listeners.push(() => {
    const { character } = simulation.actors;
    if (!character) return present(null);
    const { at, pace } = character;
    const stride = distance(trail.at(-1) ?? [Infinity, 0, 0], at);
    if (stride > LONGEST_STRIDE * world.body.height) trail = [at];
    else if (stride > 0) {
      if (held.size > 0) world.camera.target = add(world.camera.target, subtract(at, trail[trail.length - 1]));
      trail = [...trail.slice(-TRAIL_POINTS), at];
    }
    const sketch = new Sketch().line(trail, COLORS.pink, 3).agent(at, world.body, COLORS.pink);
    present(sketch, `${doing(pace)} at ${world.toUser(at).map(show).join(", ")}`);
  });

  simulation.steering = () => {
    if (held.size === 0 && !isReleased) return null;
    const [right, ahead] = basis(world.camera.turn, Math.PI / 2);
    return unit(
      [...held].reduce((sum, key) => add(add(sum, right, KEYS[key][0]), ahead, KEYS[key][1]), scale(right, 0)),
    );
  };

  /** @param {string[]} keys */
  const release = (...keys) => {
    if (!keys.map((key) => held.delete(key)).includes(true)) return;
    isReleased = true;
    simulation
      .order({})
      .catch(complain)
      .finally(() => (isReleased = false));
  };

  // The keys work whichever tool is in hand.
  addEventListener("keydown", (event) => {
    if (!simulation.actors.character || isTyping(event) || event.ctrlKey || event.metaKey || !(event.code in KEYS))
      return;
    event.preventDefault();
    held.add(event.code);
    simulation.wake();
  });
  addEventListener("keyup", (event) => release(event.code));
  addEventListener("blur", () => release(...held));

  return {
    hint: "Click to place the character, and steer with W, A, S, D or the arrows.",
    async click({ point }) {
      await simulation.order({ order: "place", at: await world.place(point, "character") });
      trail = [];
    },
    clear: () => simulation.order({ order: "leave" }),
  };
}
