import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Mover, Nav, bake, open } from "walkable";
import * as query from "walkable/query";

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
    () => nav.nearest({ x: 1, y: 2, z: 3 }),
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
  const read = (file) => readFileSync(new URL(file, import.meta.resolve("walkable/query")));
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
