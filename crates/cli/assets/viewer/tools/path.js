// The three searches, side by side.

import { call } from "../api.js";
import { create, fill, find, show } from "../dom.js";
import { attempt } from "../notices.js";
import { COLORS, Sketch } from "../sketch.js";
import { groundDistance } from "../vector.js";
import { placeEnd, twoPoints } from "./two-points.js";

/** @import { Kit, Tool } from "../toolbar.js" */
/** @import { Vector } from "../vector.js" */
/** @typedef {{ status: string, points: Vector[], cost: number, links?: { point: number, arc?: Vector[] }[] }} Route */

/** The widest first, so that all show where they agree. No link has these colors. */
const SEARCHES = [
  { name: "Detour's", fields: { best: false }, color: COLORS.white, width: 9 },
  { name: "shortest", fields: { shortest: true, costs: null }, color: COLORS.black, width: 6 },
  { name: "best", fields: {}, color: COLORS.red, width: 3 },
];
/** The quickest of this many answers counts. */
const ROUNDS = 3;

/** @param {Kit} kit @returns {Tool} */
export function pathTool(kit) {
  const { world, findings } = kit;
  const costs = find("costs", HTMLInputElement);

  const tool = twoPoints(kit, async (from, to) => {
    const prices = parseCosts(costs.value) ?? {};
    const trip = { from: world.toUser(from), to: world.toUser(to), costs: prices };
    const sketch = new Sketch();
    const table = create("table", {}, row("th", "", "length from above", "cost", "time"));
    let isComplete = true;
    for (const { name, fields, color, width } of SEARCHES) {
      const { route, microseconds } = await timePath({ ...trip, ...fields });
      sketch.key(`${name} path`, color).line(
        withArcs(route).map((point) => world.toMesh(point)),
        color,
        width,
      );
      const length = groundLength(route.points.map((point) => world.toMesh(point)));
      // The shortest route knows no costs.
      const cost = fields.shortest && Object.keys(prices).length > 0 ? "none" : show(route.cost);
      table.append(row("td", name, show(length), cost, `${microseconds.toFixed(0)} µs`));
      isComplete &&= route.status === "complete";
    }
    const ends = [await placeEnd(world, sketch, from, "start"), await placeEnd(world, sketch, to, "goal")];
    const remarks = ends.flatMap((end) => end.remarks);
    if (isComplete) return [sketch, remarks.join(". ") || "Complete path", table];
    remarks.push("The goal cannot be reached; these paths end as near as they can");
    const onclick = () => attempt(() => findings.check(ends.map((end) => end.point)));
    const why = world.state.hasLevel ? create("button", { onclick }, "Show what stands between") : "";
    return [sketch, remarks.join(". "), table, why];
  });
  costs.addEventListener("input", () => {
    const isWrong = !parseCosts(costs.value);
    costs.ariaInvalid = String(isWrong);
    fill(
      "costs-error",
      isWrong ? "Write AREA=COST for areas up to 63, such as 1=10, 3=0.5. Until then, none counts." : "",
    );
    attempt(tool.update);
  });
  return { hint: "Click a start and a goal. Drag to orbit, right-drag to pan, scroll to zoom.", ...tool };
}

/** @param {object} fields @returns {Promise<{ route: Route, microseconds: number }>} */
async function timePath(fields) {
  let route;
  let microseconds = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    const response = await call("query", { op: "path", ...fields });
    microseconds = Math.min(microseconds, Number(response.headers.get("nanoseconds")) / 1000);
    route = await response.json();
  }
  return { route, microseconds };
}

/** Null if the text is wrong. @param {string} text @returns {Record<string, number> | null} */
function parseCosts(text) {
  const pairs = text.split(",").filter((pair) => pair.trim());
  const read = pairs.map((pair) => (pair.match(/^\s*(\d+)\s*=\s*(\d{0,9}\.?\d{1,9})\s*$/) ?? []).slice(1).map(Number));
  return read.every(([area]) => area <= 63) ? Object.fromEntries(read) : null;
}

/** @param {Route} route */
const withArcs = ({ points, links = [] }) =>
  points.flatMap((point, place) => links.find((link) => link.point === place)?.arc ?? [point]);

/** The length that the shortest path makes least. @param {Vector[]} points */
const groundLength = (points) => points.slice(1).reduce((sum, point, at) => sum + groundDistance(points[at], point), 0);

/** @param {"th" | "td"} tag @param {string[]} texts */
const row = (tag, ...texts) => create("tr", {}, ...texts.map((text) => create(tag, {}, text)));
