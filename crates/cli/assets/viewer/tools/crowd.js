// A crowd that is sent to a point.

import { query } from "../api.js";
import { complain, nextFrame } from "../dom.js";
import { COLORS, Sketch } from "../sketch.js";
import { groundDistance, mix } from "../vector.js";

/** @import { Tool } from "../toolbar.js" */
/** @import { Vector } from "../vector.js" */
/** @import { World } from "../world.js" */

const AGENTS = 24;
/** In the agent's heights a second. */
const SPEED = 2;
const STEP_SECONDS = 0.05;
/** The server simulates this many steps at a time, which the page then plays. */
const STEPS = 300;

/** @param {World} world @returns {Tool} */
export function crowdTool(world) {
  /** @type {Vector[]} */
  let positions = [];
  /** Where the crowd is going. Setting another ends the march to this one. @type {Vector | null} */
  let goal = null;

  const radius = () => Math.max(world.state.agent.radius, world.state.cellSize / 2);
  /** @param {string} doing */
  const present = (doing) => {
    const sketch = positions.reduce(
      (all, position) => all.agent(position, world.state.agent, COLORS.orange),
      new Sketch(),
    );
    world.present(goal ? sketch.dot(goal, COLORS.white) : sketch, `${positions.length} agents ${doing}`);
  };

  /** @param {Vector} center */
  const gather = async (center) => {
    const around = { at: world.toUser(center), radius: radius() * 9 };
    const spots = await Promise.all(
      Array.from({ length: AGENTS * 3 }, (_, seed) => query("random", { ...around, seed })),
    );
    positions = [];
    for (const spot of spots.map(({ point }) => world.toMesh(point))) {
      if (positions.length < AGENTS && positions.every((other) => groundDistance(other, spot) > 2 * radius()))
        positions.push(spot);
    }
    present("are waiting");
  };

  /** Each agent's points, from where it stands. @param {Vector} to */
  const simulate = async (to) => {
    const starts = positions;
    const agents = starts.map((from) => ({ from: world.toUser(from), to: world.toUser(to) }));
    /** @type {{ tracks: Vector[][] }} */
    const { tracks } = await query("crowd", {
      agents,
      radius: radius(),
      speed: SPEED * world.state.agent.height,
      dt: STEP_SECONDS,
      steps: STEPS,
    });
    return tracks.map((track, agent) => [starts[agent], ...track.map((point) => world.toMesh(point))]);
  };

  /** Plays tracks until they end or all but stand still, and tells which. @param {Vector[][]} tracks @param {Vector} to */
  const play = async (tracks, to) => {
    const started = await nextFrame();
    for (let time = 0; time < STEPS && goal === to; time = ((await nextFrame()) - started) / 1000 / STEP_SECONDS) {
      const step = Math.floor(time);
      positions = tracks.map((track) => mix(track[step], track[step + 1], time - step));
      present("are on their way");
      const isLate = step > STEPS * 0.8;
      if (!isLate && tracks.every((track) => groundDistance(track[step], track[STEPS]) < radius() / 2))
        return "settled";
    }
    return "ended";
  };

  /** @param {Vector} to */
  const march = async (to) => {
    while (goal === to) {
      if ((await play(await simulate(to), to)) === "settled") return present("have come to rest");
    }
  };

  return {
    name: "Crowd",
    hint: "Click to gather a crowd, then click to send it. Shift-click gathers a new one.",
    async click(point, shift) {
      goal = shift || positions.length === 0 ? null : point;
      if (goal) march(goal).catch(complain);
      else await gather(point);
    },
    async show() {
      if (positions.length > 0) present("are waiting");
    },
    stop: () => void (goal = null),
  };
}
