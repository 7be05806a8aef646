import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Crowd, Mover, Nav, bake, check, open, version } from "walkable-navmesh";
import * as query from "walkable-navmesh/query";

const OBJ = Buffer.from("v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4\n");
const ROOM = { vertices: [0, 0, 0, 0, 0, 20, 20, 0, 20, 20, 0, 0], triangles: [0, 1, 2, 0, 2, 3] };
const SETTINGS = { dynamic: true, ledges: true, tileSize: 32 };
const WEST = [2, 0, 10];
const EAST = [18, 0, 10];
const nav = await bake(OBJ, SETTINGS);

test("every kind of source, and a merge, give one navmesh", async () => {
  for (const level of [new Blob([OBJ]), Uint8Array.from(OBJ).buffer, ROOM]) {
    assert.deepEqual((await bake(level, SETTINGS)).toBytes(), nav.toBytes());
  }
  const part = (first, last) => bake(OBJ, { ...SETTINGS, tiles: [first, 0, last, 9] });
  assert.deepEqual((await part(0, 0)).merge(await part(1, 9)).toBytes(), nav.toBytes());
  const mixed = await bake({ ...ROOM, areas: [2, 2] }, { agent: { rat: [0.3, 0.5, 0.4], ogre: [2.4, 3, 1] } });
  assert.deepEqual([mixed.agentNames, mixed.warnings], [["rat", "ogre"], []]);
  assert.equal(mixed.forAgent("ogre").path([5, 0, 5], [9, 0, 5], { costs: { 2: 3 } }).cost, 12);
});

test("progress is told, and can stop a bake", async () => {
  let done = 0;
  await bake(OBJ, { onProgress: (fraction) => (done = fraction) });
  assert.equal(done, 1);
  await assert.rejects(bake(OBJ, { onProgress: () => false }), { kind: "cancelled" });
  const signal = AbortSignal.abort();
  await assert.rejects(bake(OBJ, { onProgress: () => signal.throwIfAborted() }), { name: "AbortError" });
});

test("errors have kinds, and spoil nothing", async () => {
  await assert.rejects(bake(OBJ, { cellSise: 1 }), { kind: "invalid_setting", message: /cell-size/ });
  await assert.rejects(open(OBJ), { name: "WalkableError", kind: "invalid_data" });
  for (const level of ["yard.obj", undefined, { ...ROOM, triangles: [0, 1, 2.5] }]) {
    await assert.rejects(bake(level), { kind: "invalid_argument" });
  }
  for (const call of [
    () => nav.nearest([1, 2]),
    () => nav.nearest({ x: 1, y: 2 }),
    () => nav.nearest(),
    () => nav.path(WEST, EAST, { bset: true }),
    () => nav.path(WEST, EAST, { exclude: -1 }),
    () => nav.edit().removeLink(0.5),
    () => nav.crowd().add(nav, WEST, {}),
  ]) {
    assert.throws(call, { kind: "invalid_argument" });
  }
  assert.throws(() => nav.path(WEST, [99, 0, 0]), { kind: "off_mesh" });
  assert.throws(() => nav.edit().request({ op: "fly" }), { kind: "bad_request" });
  assert.equal(nav.path(WEST, EAST).length, 16);
});

for (const [entry, own] of Object.entries({ full: nav, small: await query.open(nav.toBytes()) })) {
  test(`queries of the ${entry} entry`, () => {
    assert.deepEqual(own.path(Float32Array.from(WEST), EAST, { best: true }).points, [WEST, EAST]);
    assert.equal(own.path(WEST, EAST, { maxLength: 9 }).status, "too_far");
    assert.equal(own.pathToAny(WEST, [EAST, [6, 0, 10]]).goal, 1);
    assert.deepEqual([own.ground(WEST), own.groundBelow([2, 90, 10]), own.reachable(WEST, EAST)], [WEST, WEST, true]);
    assert.deepEqual(own.randomPoint(5), nav.edit().request({ op: "random", seed: 5 }).point.map(Math.fround));
    assert.ok(own.randomPointAround(1, WEST, 3, 4)[0] < 6 && own.flee([10, 0, 10], WEST, 5)[0] > 12);
    assert.ok(own.moveAlongSurface(WEST, [-5, 0, 10])[0] < 1 && own.raycast(WEST, [-5, 0, 10]).normal[0] === 1);
    assert.ok(own.sight([2, 1, 2], [2, -1, 2]).t === 0.5 && !own.sight([2, 1, 2], [9, 1, 9]));
    assert.ok(own.nearestWall(WEST, 3).ledge && own.nearest([-1, 0, 9], { extents: [5, 5, 5] })[0] > 0);
    const mover = own.mover(WEST);
    const { outcome, contacts } = own.slide(mover, [-5, 0, 2]);
    assert.deepEqual([outcome, contacts.length, mover.clip([-1, 0, 1])[2]], ["slid", 1, 1]);
    assert.deepEqual(Mover.fromBytes(mover.toBytes()).position, mover.position);
  });
}

test("the small entry does not grow past 400 KB, gzipped", () => {
  const files = ["query.js", "loading.js", "values.js", "small.js", "small_bg.wasm"];
  const read = (file) => readFileSync(new URL(file, import.meta.resolve("walkable-navmesh/query")));
  const size = files.reduce((sum, file) => sum + gzipSync(read(file), { level: 9 }).length, 0);
  console.log(`${size} bytes`);
  assert.ok(size <= 400_000);
});

test("a door and a wider body", () => {
  const editor = nav.edit();
  const status = (options) => editor.update() === 0 && editor.nav.path(WEST, EAST, options).status;
  editor.setDoor(1, [10, 1, 10], [0.05, 1, 12], { key: 3 });
  assert.deepEqual([status(), status({ keys: [3] })], ["partial", "complete"]);
  assert.ok(Math.abs(editor.nav.forRadius(1.5).path(WEST, EAST).points.at(-1)[0] - 8.43) < 0.03);
  editor.openDoor(1);
  assert.equal(status(), "complete");
  editor.shutDoor(1);
  assert.equal(status(), "partial");
});

test("changes and a crowd", () => {
  const editor = nav.edit();
  editor.setCylinder(1, [10, 0, 10], 2, 2);
  editor.setPrism(1, [WEST, EAST, [9, 0, 2]], -1, 2);
  editor.setBox(1, [10, 0, 10], [0.5, 2, 12]);
  assert.ok(editor.update(1) > 0 && editor.update() === 0);
  editor.addLink(7, [7, 0, 10], [13, 0, 10], { bothWays: false });
  const world = editor.nav;
  assert.deepEqual([world.path(WEST, EAST).links[0].id, world.path(EAST, WEST).status], [7, "partial"]);
  const restored = nav.edit();
  restored.apply(editor.changes());
  restored.update();
  assert.deepEqual(restored.nav.toBytes(), world.toBytes());

  const crowd = world.crowd();
  const hunter = crowd.add(world, WEST, { speed: 4, manualLinks: true });
  const prey = crowd.add(world, EAST, { speed: 4 });
  crowd.setLinkCapacity(7, 1);
  crowd.follow(world, hunter, prey, 2);
  assert.deepEqual(crowd.tick(world, 3), [{ agent: hunter, kind: "entered_link" }]);
  assert.equal(crowd.agent(hunter).link.id, 7);
  crowd.finishLink(world, hunter);
  assert.equal(crowd.tick(world, 3).at(-1).kind, "arrived");
  crowd.remove(hunter);
  crowd.teleport(world, prey, WEST);
  crowd.setVelocity(prey, [1, 0, 0]);
  crowd.stop(prey);
  crowd.push(prey, [0, 0, 3], 0.1);
  crowd.tick(world, 1);
  assert.deepEqual([[...crowd.ids], [...crowd.positions].map(Math.round)], [[prey], [2, 0, 13]]);

  editor.setLinkFlags(7, 0);
  assert.equal(editor.nav.path(WEST, EAST).status, "partial");
  editor.addGeometry(1, [WEST, EAST, [9, 3, 2]]);
  editor.removeGeometry(1);
  editor.removeObstacle(1);
  editor.removeLink(7);
  editor.update();
  assert.deepEqual(editor.nav.toBytes(), nav.toBytes());
  editor.setFlags([0, -1, 0], [20, 1, 20], 0, 2);
  assert.throws(() => editor.nav.nearest(WEST, { exclude: 2 }), { kind: "off_mesh" });
});

test("streaming", () => {
  const editor = Nav.stream(nav.toBytes()).edit();
  assert.deepEqual([editor.load(WEST, 99), editor.unload(EAST, 0)], [9, 1]);
  assert.throws(() => editor.nav.nearest(EAST), { kind: "not_loaded" });
});

test("what JavaScript would convert in silence is understood or refused", () => {
  const editor = nav.edit();
  const trip = { op: "path", from: Float32Array.from(WEST), to: EAST };
  assert.equal(editor.request(trip).status, "complete");
  assert.throws(() => editor.request({ ...trip, max_length: NaN }), { kind: "bad_request" });
  assert.equal(nav.path(WEST, EAST, { costs: new Map([[0, 3]]) }).cost, 48);
  assert.throws(() => nav.forAgent(0), { kind: "not_found" });
  assert.deepEqual(query.Nav.fromBytes(nav.toBytes().buffer).agentNames, nav.agentNames);
  editor.setCylinder(1, WEST, 1, 2);
  assert.throws(() => editor.changes(), { kind: "invalid_argument" });
});

const APART = Buffer.from(`${OBJ}v 23 0 0\nv 23 0 20\nv 33 0 20\nv 33 0 0\nf 5 6 7 8\n`);
const ISLE = [27, 0, 10];

test("islands, distances and a check", async () => {
  const apart = await bake(APART);
  assert.deepEqual([...apart.distances(WEST, [EAST, ISLE])].map(Math.round), [16, Infinity]);
  assert.ok(
    apart.islandCount === 2 && apart.island(WEST) !== apart.island(ISLE) && apart.randomPointFrom(1, ISLE)[0] > 23,
  );
  assert.deepEqual(
    [apart.checkMove(WEST, EAST, 17), apart.checkMove(EAST, ISLE, 99).allowed],
    [{ allowed: true, point: EAST }, false],
  );
  const [found] = (await check(APART, { trip: [WEST, ISLE] })).findings;
  assert.deepEqual([found.kind, found.isOnTrip], ["nearest_approach", true]);
  await assert.rejects(check(APART, { trip: [WEST] }), { kind: "invalid_argument" });
});

test("a bake takes links, volumes, obstacles and an earlier bake", async () => {
  const extras = {
    links: [{ id: 2, from: [7, 0, 10], to: [13, 0, 10] }],
    volumes: [
      {
        points: [
          [0, 0, 0],
          [0, 0, 9],
          [5, 0, 0],
        ],
        bottom: -1,
        top: 1,
        area: 7,
      },
    ],
    obstacles: [{ id: 4, box: { center: [10, 0, 10], half_extents: [0.5, 2, 12] } }],
    tileSize: 32,
  };
  const first = await bake(OBJ, extras);
  assert.ok(first.path(WEST, EAST).links[0].id === 2 && first.polygons().areas.includes(7));
  assert.ok((await bake(OBJ, { ...extras, reuse: first })).tilesBaked < first.tilesBaked);
});

test("the navmesh as arrays, and as Detour's file", async () => {
  const { vertices, starts, triangles } = nav.polygons();
  assert.ok(vertices instanceof Float32Array && vertices.length === 3 * starts.at(-1));
  assert.deepEqual([nav.draw().triangles.length, Math.max(...vertices)], [triangles.length, nav.bounds[1][0]]);
  assert.ok(
    nav.draw(["tiles"]).lines.length > 0 &&
      nav.topDown(1).heights[40] === 0 &&
      nav.topDown(1, 2).heights.every(Number.isNaN),
  );
  assert.deepEqual([nav.agentName, nav.agentSize.height, new Map(nav.settings).get("ledges")], ["default", 2, "true"]);
  const foreign = (await open(nav.exportBytes().bytes)).inFrame("z-up").withIndex();
  assert.deepEqual([foreign.fileFormat, foreign.nearest([5, -5, 0])[1]], ["Detour navmesh", -5]);
});

test("a search in steps, a route that closes, and tiles that are fetched ahead", () => {
  const search = nav.search([2, 0, 2], [18, 0, 18]);
  assert.deepEqual([search.route(nav).status, search.advance(nav, 999)], ["out_of_budget", true]);
  const [route, editor] = [search.route(nav), nav.edit()];
  editor.setCylinder(1, [10, 0, 10], 2, 2);
  editor.update();
  assert.deepEqual(
    [nav.isOpen(route), editor.nav.isOpen(route), nav.pathFrom(nav.mover(WEST), EAST).length],
    [true, false, 16],
  );
  const streamed = Nav.stream(nav.toBytes());
  assert.deepEqual(
    [streamed.isLoaded(WEST), streamed.unloadedTileCount, streamed.edit().loadFetched(streamed.fetch(WEST, 99))],
    [false, 9, 9],
  );
});

test("requests and methods drive one crowd, which can be changed and saved", () => {
  const editor = nav.edit();
  const crowd = editor.crowd;
  editor.request({ op: "add_agent", id: 5, at: EAST });
  const [archer, prey] = [crowd.add(nav, WEST, { speed: 4 }), crowd.tagged(5)];
  crowd.keepRange(archer, prey, 4, 6);
  crowd.resettle(nav, archer);
  crowd.setAgent(archer, { radius: 1.5 });
  crowd.searchBudget = 500;
  crowd.replan(archer);
  assert.deepEqual(
    editor.request({ op: "tick", dt: 0.5 }).agents.map((it) => it.id),
    [5, archer],
  );
  assert.deepEqual(crowd.agentOrder(archer), { kind: "keep_range", agent: prey, range: [4, 6] });
  assert.ok(crowd.agentSettings(archer).speed === 4 && crowd.agentNav(archer).agentSize.radius >= 1.5);
  assert.equal(crowd.agentCorners(archer, 4).length, 1);
  const [restored, copy] = [Crowd.fromBytes(nav, crowd.toBytes()), crowd.clone()];
  editor.crowd = copy;
  editor.request({ op: "tick", dt: 5 });
  restored.tick(nav, 5);
  assert.deepEqual(restored.positions, copy.positions);
  assert.ok(copy.agent(archer).position[0] >= 12 && crowd.agent(archer).position[0] < 5);
});

test("the package has its version and its licenses", () => {
  const read = (file) => readFileSync(new URL(file, import.meta.resolve("walkable-navmesh")), "utf8");
  assert.equal(version(), JSON.parse(read("package.json")).version);
  assert.ok(read("NOTICES.md").includes("wasm-bindgen") && read("LICENSE-MIT") && read("LICENSE-APACHE"));
});

test("colliders are baked, and are solid", async () => {
  const ground = { shape: "heightmap", heights: new Float32Array(9), columns: 3, spacing: [10, 10] };
  const hut = { shape: "box", halfExtents: [3, 3, 3], position: { x: 10, y: 2, z: 10 } };
  const baked = await bake({ colliders: [{ ...ground, holes: [1, 0, 0, 0] }, hut] });
  assert.ok(Math.abs(baked.nearest([12.5, 0, 10])[0] - 13.6) < 0.02);
  assert.throws(() => baked.nearest([3, 0, 3]), { kind: "off_mesh" });
  await assert.rejects(bake(OBJ, { colliders: [{ shape: "sphere", radius: -1 }] }), { kind: "invalid_argument" });
});
