// Tools that ask about two points: a path, a ray and the nearest wall.

import { query } from "../api.js";
import { show } from "../dom.js";
import { COLORS, Sketch, circle } from "../sketch.js";
import { add, groundDistance } from "../vector.js";

/** @import { Tool } from "../toolbar.js" */
/** @import { Vector } from "../vector.js" */
/** @import { World } from "../world.js" */

/**
 * Clicks set the first and the second point in turn; with Shift, only the second moves.
 * @param {World} world
 * @param {(first: Vector, second: Vector) => Promise<[Sketch, string]>} measure
 * @returns {Pick<Tool, "click" | "show" | "stop">}
 */
function twoPoints(world, measure) {
  /** @type {Vector[]} */
  let points = [];
  const tool = {
    /** @param {Vector} point @param {boolean} shift */
    click(point, shift) {
      points = points.length === 1 || (shift && points.length > 0) ? [points[0], point] : [point];
      return tool.show();
    },
    async show() {
      const asked = points;
      world.present(
        asked.reduce((sketch, point) => sketch.dot(point, COLORS.white), new Sketch()),
        "",
      );
      if (asked.length < 2) return;
      const [sketch, answer] = await measure(asked[0], asked[1]);
      if (asked === points) world.present(sketch, answer);
    },
    // A new array, so that an answer on its way is known to be late.
    stop: () => void (points = [...points]),
  };
  return tool;
}

/** @param {World} world @returns {Tool} */
export function pathTool(world) {
  const kinds = [
    { label: "default path", shortest: false, color: COLORS.yellow, width: 6 },
    { label: "shortest path", shortest: true, color: COLORS.pink, width: 3 },
  ];
  const clicks = twoPoints(world, async (from, to) => {
    const ends = { from: world.toUser(from), to: world.toUser(to), follow_ground: true };
    /** @type {{ status: string, points: Vector[], length: number }[]} */
    const routes = await Promise.all(kinds.map(({ shortest }) => query("path", { ...ends, shortest })));
    const sketch = new Sketch();
    kinds.forEach(({ label, color, width }, index) =>
      sketch.key(label, color).line(
        routes[index].points.map((point) => world.toMesh(point)),
        color,
        width,
      ),
    );
    const kind = routes[0].status === "complete" ? "Complete path" : "Partial path";
    return [
      sketch.dot(from, COLORS.white).dot(to, COLORS.white),
      `${kind}: default ${show(routes[0].length)}, shortest ${show(routes[1].length)}`,
    ];
  });
  return {
    name: "Path",
    hint: "Click a start and a goal. Drag to orbit, right-drag to pan, scroll to zoom.",
    ...clicks,
  };
}

/** @param {World} world @returns {Tool} */
export function raycastTool(world) {
  const clicks = twoPoints(world, async (from, to) => {
    const ray = await query("raycast", { from: world.toUser(from), to: world.toUser(to) });
    const end = ray.hit ? world.toMesh(ray.point) : to;
    const sketch = new Sketch()
      .line([end, to], COLORS.white, 1)
      .line([from, end], COLORS.yellow, 4)
      .dot(from, COLORS.white);
    if (!ray.hit) return [sketch.dot(to, COLORS.white), `Clear for all ${show(groundDistance(from, to))}`];
    return [
      withNormal(world, sketch, ray),
      `Hit after ${show(groundDistance(from, end))}, at ${ray.point.map(show).join(", ")}`,
    ];
  });
  return { name: "Raycast", hint: "Click a start and where to aim. Shift-click aims again.", ...clicks };
}

/** @param {World} world @returns {Tool} */
export function wallTool(world) {
  const clicks = twoPoints(world, async (center, rim) => {
    const radius = groundDistance(center, rim);
    const wall = await query("wall", { at: world.toUser(center), radius });
    const sketch = new Sketch().line(circle(center, radius), COLORS.white, 2).dot(center, COLORS.white);
    if (!wall.point) return [sketch, `No wall within ${show(radius)}`];
    sketch.line(circle(center, wall.distance), COLORS.yellow, 3);
    return [withNormal(world, sketch, wall), `The nearest wall is ${show(wall.distance)} away`];
  });
  return { name: "Wall", hint: "Click a point, then how far round it to look for a wall.", ...clicks };
}

/** @param {World} world @param {Sketch} sketch @param {{ point: Vector, normal: Vector }} hit */
function withNormal(world, sketch, { point, normal }) {
  const ends = [point, add(point, normal, world.state.agent.height)].map((end) => world.toMesh(end));
  return sketch.line(ends, COLORS.pink, 3).dot(ends[0], COLORS.pink).key("wall and its normal", COLORS.pink);
}
