// Times Walkable against two other npm packages, in one run, with RecastDemo's settings in one tile.
// Usage: npm install walkable-*.tgz recast-navigation navcat && node compare.js LEVEL.obj...

import { readFileSync } from "node:fs";
import { basename } from "node:path";
import * as navcat from "navcat";
import { generateSoloNavMesh as bakeNavcat } from "navcat/blocks";
import { NavMeshQuery, init } from "recast-navigation";
import { generateSoloNavMesh as bakeRecast } from "recast-navigation/generators";
import { bake } from "walkable-navmesh";

const ROUNDS = 7;
const TRIPS = 500;
const EXTENTS = [2, 4, 2];
const DETOURS = { best: false, followGround: false, preferLevel: false };

function read(path) {
  const rows = readFileSync(path, "utf8")
    .split("\n")
    .map((line) => line.trim().split(/\s+/));
  const vertices = rows.filter(([word]) => word === "v").flatMap((row) => row.slice(1, 4).map(Number));
  const faces = rows.filter(([word]) => word === "f").map((row) => row.slice(1).map((word) => parseInt(word) - 1));
  const triangles = faces.flatMap((face) => face.slice(2).flatMap((last, at) => [face[0], face[at + 1], last]));
  return { vertices: Float32Array.from(vertices), triangles: Uint32Array.from(triangles) };
}

/** Each gives a function that finds a path and returns its points. */
const BAKES = {
  async walkable(level) {
    const nav = await bake(level, { likeRecast: true, tileSize: 0 });
    return (from, to) => nav.path(from, to, DETOURS).points;
  },
  "recast-navigation"({ vertices, triangles }) {
    const { navMesh } = bakeRecast(vertices, triangles, {
      cs: 0.3,
      ch: 0.2,
      walkableSlopeAngle: 45,
      walkableHeight: 10,
      walkableClimb: 4,
      walkableRadius: 2,
      maxEdgeLen: 40,
      maxSimplificationError: 1.3,
      minRegionArea: 8,
      mergeRegionArea: 20,
      maxVertsPerPoly: 6,
      detailSampleDist: 6,
      detailSampleMaxError: 1,
    });
    const query = new NavMeshQuery(navMesh, { maxNodes: 65535 });
    const point = ([x, y, z]) => ({ x, y, z });
    return (from, to) => query.computePath(point(from), point(to), { halfExtents: point(EXTENTS) }).path;
  },
  navcat({ vertices, triangles }) {
    const { navMesh } = bakeNavcat(
      { positions: vertices, indices: triangles },
      {
        cellSize: 0.3,
        cellHeight: 0.2,
        walkableRadiusVoxels: 2,
        walkableRadiusWorld: 0.6,
        walkableClimbVoxels: 4,
        walkableClimbWorld: 0.9,
        walkableHeightVoxels: 10,
        walkableHeightWorld: 2,
        walkableSlopeAngleDegrees: 45,
        borderSize: 0,
        minRegionArea: 64,
        mergeRegionArea: 400,
        maxSimplificationError: 1.3,
        maxEdgeLength: 40,
        maxVerticesPerPoly: 6,
        detailSampleDistance: 1.8,
        detailSampleMaxError: 0.2,
      },
    );
    return (from, to) => navcat.findPath(navMesh, from, to, EXTENTS, navcat.DEFAULT_QUERY_FILTER).path;
  },
};

/** The sides take turns, and each one's best round counts. */
async function fastest(sides) {
  const best = sides.map(() => Infinity);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [side, work] of sides.entries()) {
      const start = performance.now();
      await work();
      best[side] = Math.min(best[side], performance.now() - start);
    }
  }
  return best;
}

await init();
console.log(`Level, work: ${Object.keys(BAKES).join(", ")}; the faster peer's time over ours`);
for (const path of process.argv.slice(2)) {
  const level = read(path);
  const show = (work, [ours, ...peers]) => {
    const times = [ours, ...peers].map((time) => time.toPrecision(3)).join(", ");
    console.log(`${basename(path)}, ${work}: ${times}; ${(Math.min(...peers) / ours).toFixed(2)}`);
  };
  show("ms for a bake", await fastest(Object.values(BAKES).map((own) => () => own(level))));

  const nav = await bake(level, { likeRecast: true, tileSize: 0 });
  const trips = [];
  for (let seed = 0; trips.length < TRIPS; seed += 2) {
    const trip = [nav.randomPoint(seed), nav.randomPoint(seed + 1)];
    if (nav.reachable(...trip)) trips.push(trip);
  }
  const finders = await Promise.all(Object.values(BAKES).map((own) => own(level)));
  for (const find of finders) {
    const found = trips.filter((trip) => find(...trip).length > 1).length;
    if (found < 0.9 * TRIPS) throw new Error(`one side found only ${found} of ${TRIPS} paths`);
  }
  const times = await fastest(finders.map((find) => () => trips.forEach((trip) => find(...trip))));
  show(
    "µs for a path",
    times.map((time) => (1000 * time) / TRIPS),
  );
}
