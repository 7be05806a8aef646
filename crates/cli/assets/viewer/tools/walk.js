// A character that is steered with the keyboard, and slides along walls.

import { query } from "../api.js";
import { basis } from "../camera.js";
import { complain, nextFrame, show } from "../dom.js";
import { COLORS, Sketch } from "../sketch.js";
import { add, groundDistance, scale, subtract, unit } from "../vector.js";

/** @import { Tool } from "../toolbar.js" */
/** @import { Vector } from "../vector.js" */
/** @import { World } from "../world.js" */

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
/** In the agent's heights a second. */
const SPEED = 3;
/** Seconds. A longer pause is not made up for. */
const LONGEST_STEP = 0.25;
const TRAIL_POINTS = 600;

/** @param {World} world @returns {Tool} */
export function walkTool(world) {
  /** Where the character has been; it stands at the end. @type {Vector[]} */
  let trail = [];
  /** @type {Set<string>} */
  const held = new Set();
  let [inHand, walking] = [false, false];

  /** @param {string} doing */
  const present = (doing) => {
    const position = trail[trail.length - 1];
    const sketch = new Sketch().line(trail, COLORS.pink, 3).agent(position, world.state.agent, COLORS.pink);
    world.present(sketch, `${doing} at ${world.toUser(position).map(show).join(", ")}`);
  };

  /** @param {Vector} point */
  const place = async (point) => {
    trail = [world.toMesh((await query("nearest", { at: world.toUser(point) })).point)];
    if (inHand) present("Standing");
  };

  /** @param {number} seconds */
  const step = async (seconds) => {
    const [right, ahead] = basis(world.camera.turn, Math.PI / 2);
    const way = [...held].reduce(
      (sum, key) => add(add(sum, right, KEYS[key][0]), ahead, KEYS[key][1]),
      scale(right, 0),
    );
    const [own, from] = [trail, trail[trail.length - 1]];
    const by = scale(unit(way), SPEED * world.state.agent.height * seconds);
    const to = world.toMesh((await query("slide", { from: world.toUser(from), by: world.toUser(by) })).points[0]);
    if (own !== trail || !inHand) return;
    const share = groundDistance(from, to) / Math.hypot(...by);
    if (share > 0) trail = [...trail.slice(-TRAIL_POINTS), to];
    world.camera.target = add(world.camera.target, subtract(to, from));
    if (Number.isFinite(share))
      present(share < 0.01 ? "Stopped by a wall" : share < 0.99 ? "Sliding along a wall" : "Walking");
  };

  const walk = async () => {
    for (
      let before = await nextFrame(), now = await nextFrame();
      held.size > 0;
      [before, now] = [now, await nextFrame()]
    ) {
      await step(Math.min((now - before) / 1000, LONGEST_STEP));
    }
  };

  addEventListener("keydown", (event) => {
    const isTyping =
      event.target instanceof Element && event.target.matches("input:not([type=checkbox]), select, textarea");
    if (!inHand || trail.length === 0 || isTyping || event.ctrlKey || event.metaKey || !(event.code in KEYS)) return;
    event.preventDefault();
    held.add(event.code);
    if (walking) return;
    walking = true;
    walk()
      .catch(complain)
      .finally(() => (walking = false));
  });
  addEventListener("keyup", (event) => held.delete(event.code));
  addEventListener("blur", () => held.clear());

  return {
    name: "Walk",
    hint: "Click to place the character, and steer with W, A, S, D or the arrows.",
    click: place,
    async show() {
      inHand = true;
      if (trail.length > 0) await place(trail[trail.length - 1]);
    },
    stop() {
      inHand = false;
      held.clear();
    },
  };
}
