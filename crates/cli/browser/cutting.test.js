// The two kinds of bake, the body's radius, and obstacles and doors that change under a crowd.

import assert from "node:assert/strict";
import { KEEP, PANDORA, YARD, testFromAbove } from "./viewer.js";

for (const [name, flags] of Object.entries({ yard: YARD, keep: KEEP, pandora: PANDORA })) {
  testFromAbove(`switches between the bakes of ${name}, and shows both outlines`, flags, async (viewer) => {
    const [exact] = await viewer.numbers("summary");
    await viewer.page.getByLabel("outlines").check();
    await viewer.press("RecastDemo's");
    assert.match(await viewer.text("command"), /--like-recast/);
    assert.doesNotMatch(await viewer.text("command"), /--exact-radius|--keep-ground/);
    assert((await viewer.numbers("summary"))[0] < exact);
    await viewer.waitFor("legend", /RecastDemo's outline.*exact outline/);
    await viewer.snapshot(`${name}-outlines`);
    await viewer.press("Exact");
    assert.equal((await viewer.numbers("summary"))[0], exact);
  });

  testFromAbove(`the edge of ${name} follows the radius while the slider is held`, flags, async (viewer) => {
    const { mouse } = viewer.page;
    const [[baked], blue] = [await viewer.numbers("radius-value"), await viewer.blueShare()];
    const box = await viewer.page.locator("#radius").boundingBox();
    assert(box);
    await mouse.move(box.x + 8, box.y + box.height / 2);
    await mouse.down();
    await mouse.move(box.x + box.width * 0.7, box.y + box.height / 2, { steps: 8 });
    await viewer.settle();
    assert((await viewer.numbers("radius-value"))[0] > 3 * baked && (await viewer.blueShare()) < 0.9 * blue);
    await viewer.snapshot(`${name}-radius`);
    await mouse.up();
  });
}

testFromAbove("the tools and the crowd take the body's radius", YARD, async (viewer) => {
  await viewer.use("Wall", [1250, 700], [650, 700]);
  const [narrow] = await viewer.numbers("answer");
  await viewer.use("Crowd", [-300, 200]);
  await viewer.slide("radius", 0.25);
  await viewer.waitFor("answer", /^Agents: [1-9]\d* waiting$/);
  await viewer.press("Wall");
  assert(Math.abs(narrow - (await viewer.numbers("answer"))[0] - 30) < 4);
});

for (const { name, flags, start, goal, from, to } of [
  { name: "yard", flags: YARD, start: [-1100, -900], goal: [1100, 650], from: [-300, 500], to: [-200, -250] },
  { name: "keep", flags: KEEP, start: [-27, 5], goal: [26, 6], from: [0, 2], to: [-8, 7] },
]) {
  testFromAbove(`a barrel is dragged through a moving crowd in ${name}, as one step`, flags, async (viewer) => {
    const { mouse } = viewer.page;
    await viewer.use("Obstacle", from);
    const [grip, drop, before] = [await viewer.find(from), await viewer.find(to), await viewer.text("command")];
    await viewer.use("Crowd", start, goal);
    await viewer.press("Obstacle");
    await mouse.move(...grip);
    await mouse.down();
    await mouse.move(...drop, { steps: 10 });
    await viewer.settle();
    await viewer.snapshot(`${name}-drag`);
    await mouse.up();
    const base = JSON.parse((await viewer.text("command")).match(/"base":(\[.*?\])/)?.[1] ?? "");
    const gap = Math.hypot(...viewer.groundAxes.map((axis, at) => base[axis] - to[at]));
    assert(gap < Math.hypot(...to) / 10, `${base}`);
    await viewer.press("Crowd");
    await viewer.waitFor("answer", /^Agents: \d+ arrived$/);
    await viewer.press("Undo");
    assert.equal(await viewer.text("status"), "Took back moving obstacle 1");
    assert.equal(await viewer.text("command"), before);
  });
}

testFromAbove("a door shuts the stairs, opens, and is removed", YARD, async (viewer) => {
  const isOpen = async () => {
    await viewer.press("Path");
    return /^Complete path/.test(await viewer.text("answer"));
  };
  await viewer.use("Path", [-44, -790], [0, 0]);
  await viewer.use("Door", [160, -1150], [160, -620]);
  assert.equal(await viewer.text("status"), "Added door 1");
  assert(!(await isOpen()));
  await viewer.press("Show what stands between");
  assert.match(await viewer.text("findings-note"), /An obstacle, a door/);
  await viewer.snapshot("yard-door");
  await viewer.use("Door", [160, -900]);
  assert.equal(await viewer.text("status"), "Opened door 1");
  assert(await isOpen());
  await viewer.page.keyboard.down("Shift");
  await viewer.use("Door", [160, -1100]);
  assert.equal(await viewer.text("status"), "Removed door 1");
});
