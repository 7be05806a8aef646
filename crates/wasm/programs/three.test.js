import assert from "node:assert/strict";
import { test } from "node:test";
import * as THREE from "three";
import { CrowdHelper, NavMeshHelper, RouteHelper, bakeObject, collidersOf } from "walkable-navmesh/three";
import { serve, visit } from "./browser.js";

const floor = () => new THREE.Mesh(new THREE.PlaneGeometry(40, 40).toNonIndexed()).rotateX(-Math.PI / 2);
const moved = (x, z) => new THREE.Matrix4().makeTranslation(x, 2, z);
const isBlocked = (nav, x, z) => nav.raycast([x, 0, z - 3], [x, 0, z + 3]) !== undefined;

test("instances and batches are baked where their parents put them, mirrored or not", async () => {
  const box = new THREE.BoxGeometry(2, 4, 2);
  const instanced = new THREE.InstancedMesh(box, undefined, 3);
  [-10, 0, 10].forEach((x, at) => instanced.setMatrixAt(at, moved(x, -10)));
  instanced.count = 2;
  const batch = new THREE.BatchedMesh(8, 200, 400);
  batch.addGeometry(new THREE.BoxGeometry(30, 4, 30));
  const shape = batch.addGeometry(box);
  for (const x of [-10, 0, 10]) batch.setMatrixAt(batch.addInstance(shape), moved(x, 10));
  batch.deleteInstance(1);
  const level = new THREE.Group().add(floor(), instanced, batch);
  level.scale.x = -1;
  new THREE.Group().translateX(100).add(level);

  const nav = await bakeObject(level);
  const row = (z) => [90, 100, 110].map((x) => isBlocked(nav, x, z));
  assert.deepEqual(row(-10), [false, true, true]);
  assert.deepEqual(row(10), [true, false, true]);
});

test("an area is inherited, and helpers and what the filter refuses are left out", async () => {
  const player = new THREE.Group().add(new THREE.Mesh(new THREE.BoxGeometry(2, 4, 2)));
  const scene = new THREE.Scene().add(floor(), player);
  scene.userData.area = 7;
  const nav = await bakeObject(scene, { filter: (object) => object !== player });
  assert.deepEqual([...new Set(nav.polygons().areas)], [7]);
  assert.equal(isBlocked(nav, 0, 0), false);
  scene.add(new NavMeshHelper(nav), new CrowdHelper(nav.crowd()));
  assert.equal(collidersOf(scene).length, 2);
});

test("the helpers lie where the navmesh, the route and the agents are", async () => {
  const nav = await bakeObject(floor(), { agentRadius: 0.5 });
  const around = (object) => new THREE.Box3().setFromObject(object);
  assert.ok(Math.abs(around(new NavMeshHelper(nav)).max.x - 19.5) < 0.02);
  const route = nav.path(new THREE.Vector3(-3, 0, 1), new THREE.Vector3(5, 0, 2));
  assert.ok(around(new RouteHelper(route)).max.distanceTo(new THREE.Vector3(5, 0, 2)) < 1e-6);
  const crowd = nav.crowd();
  const helper = new CrowdHelper(crowd);
  for (let x = 0; x < 5; x++) crowd.add(nav, [2 * x, 0, 0], { speed: 1 });
  helper.update();
  assert.deepEqual(around(helper).max.toArray(), [8.5, 2, 0.5]);
});

test("the example page draws a crowd that goes where one clicks, in a browser", async (context) => {
  const page = await visit(context, `${await serve(context)}/three.html`);
  await page.getByText("0 of 12").waitFor();
  const canvas = page.locator("canvas");
  const before = await canvas.screenshot();
  await canvas.click({ position: { x: 380, y: 200 }, modifiers: ["Shift"] });
  await canvas.click({ position: { x: 620, y: 260 } });
  await page.getByText("12 of 12").waitFor({ timeout: 120_000 });
  assert.notDeepEqual(await canvas.screenshot({ path: process.env.SCREENSHOT }), before);
});
