// The page shows what the server holds, and says what it has done.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { KEEP, ROOT, Viewer, YARD, startServer, testFromAbove } from "./viewer.js";

testFromAbove("each Undo takes back one thing, and says which", YARD, async (viewer) => {
  const { page } = viewer;
  await viewer.use("Link", [0, 0], [0, 0]);
  assert.match(await viewer.text("error"), /must be apart/);
  await viewer.click([-44, -790]);
  await viewer.use("Obstacle", [-400, 0]);
  await viewer.bake({ "agent-radius": "40" });
  await page.keyboard.down("Shift");
  await viewer.click([700, -100]);
  await page.keyboard.up("Shift");
  await viewer.bake({ "agent-radius": "50" });
  await viewer.use("Link", [-900, -900]);
  const steps = [
    "the first end of a link",
    "the bake",
    "adding crate 2",
    "the bake",
    "adding barrel 1",
    "adding link 1",
  ];
  for (const step of steps) {
    await viewer.type("Control+z");
    assert.equal(await viewer.text("status"), `Took back ${step}`);
  }
  assert.equal(await viewer.text("answer"), "");
  assert.doesNotMatch(await viewer.text("command"), /--request|radius [45]0/);
  assert(await page.locator("#undo").isDisabled());
});

test("a page whose viewer has stopped, or started again, says how to get back in", () =>
  Viewer.with(YARD, async (viewer, server) => {
    await viewer.settle();
    server.kill();
    await once(server, "exit");
    await viewer.waitFor("lost", /does not answer/);
    const again = await startServer([...KEEP, "--port", new URL(viewer.page.url()).port]);
    await viewer.waitFor("lost", /started again. Open the new address/).finally(() => again.server.kill());
    await viewer.snapshot("restarted");
  }));

testFromAbove("slow work waits for a long bake and says so, and Cancel works", YARD, async (viewer) => {
  const { page } = viewer;
  await viewer.field("cell-size").fill("0.2");
  await page.locator("#bake").click();
  await page.getByText("Bake anyway").click();
  await page.locator("#progress").waitFor();
  for (const layer of ["voxels", "distance", "regions", "contours", "outlines"]) {
    await page.getByLabel(layer, { exact: true }).check();
    await page.locator("#check").click();
  }
  await viewer.waitFor("layers-note", /Waiting for the bake/);
  await viewer.waitFor("findings-note", /Waiting for the bake/);
  await viewer.snapshot("waiting");
  await viewer.press("Cancel");
  await viewer.waitFor("findings-note", /^\d+ findings?$/);
  await viewer.waitFor("legend", /each layer/);
  assert.match(await viewer.text("summary"), /^72 polygons/);
});

testFromAbove("a barrel stands on the floor that is clicked, and on no pillar", KEEP, async (viewer) => {
  await viewer.use("Obstacle", [-9, 21]);
  assert.match(await viewer.text("error"), /^An obstacle must stand on the ground|^There is no navmesh near/);
  await viewer.slide("cut", 0.3);
  const [cut] = await viewer.numbers("cut-value");
  await viewer.click([-18, -8]);
  await viewer.slide("cut", 0.6);
  const [, upstairs] = await viewer.hover(await viewer.find([-18, -8]));
  assert(cut > 2 && cut < upstairs, `${cut}, ${upstairs}`);
  await viewer.click([-18, -8]);
  assert.equal(await viewer.text("status"), "Added barrel 2");
  await viewer.press("Whole level");
  await viewer.snapshot("keep-barrels");
});

const AGENTS = [...KEEP, "--agent", "rat=0.3,0.5,0.4", "--agent", "ogre=1,3,1"];
testFromAbove("a comma in an agent's size is a decimal point, or an error", AGENTS, async (viewer) => {
  await viewer.field("agent-radius").fill("");
  await viewer.field("agent-radius").pressSequentially("0,5,2");
  await viewer.press("Bake");
  assert.match(await viewer.text("error"), /0;5;2/);
  await viewer.bake({ "agent-radius": "0,5" });
  assert.match(await viewer.text("command"), /rat=0.5,0.5,0.4/);
});

testFromAbove("a wrong area cost is an error at its field, and only while it is wrong", KEEP, async (viewer) => {
  await viewer.page.locator("#costs").fill("1=");
  await viewer.use("Path", [-4, 1.5], [-8, 11.5]);
  assert.match(await viewer.text("answer"), /^Complete path/);
  await viewer.use("Obstacle", [8, 2]);
  assert.match(await viewer.text("costs-error"), /^Write AREA=COST/);
  await viewer.snapshot("wrong-cost");
  await viewer.page.locator("#costs").fill("1=3");
  assert.equal(await viewer.text("costs-error"), "");
});

const WIDE = [...YARD, "--agent-radius", "120"];
testFromAbove("each tool says when it has moved its start", WIDE, async (viewer) => {
  for (const tool of ["Raycast", "Wall"]) {
    await viewer.use(tool, [1440, 0], [1000, -200]);
    assert.match(await viewer.text("answer"), /^The \w+ is off the navmesh, and was moved by \d\d/);
  }
  await viewer.use("Walk", [1440, 0]);
  assert.match(await viewer.text("status"), /^The character is off the navmesh/);
});

testFromAbove("a crowd goes to a place that is near the character, and every tab shows it", YARD, async (viewer) => {
  await viewer.use("Walk", [900, 1050]);
  await viewer.use("Crowd", [-1000, -900], [820, 1290]);
  assert.match(await viewer.text("answer"), /on their way$/);
  await viewer.page.reload();
  const second = await viewer.secondTab();
  await second.press("Crowd");
  await second.waitFor("answer", /^Agents: \d+ arrived$/);
  await viewer.page.bringToFront();
  await viewer.press("Crowd");
  await viewer.waitFor("answer", new RegExp(`^${await second.text("answer")}$`));
  await viewer.snapshot("yard-behind-wall");
});

testFromAbove("a key that is held over a reload is let go", YARD, async (viewer) => {
  await viewer.use("Walk", [-1400, -1250]);
  await viewer.page.keyboard.down("s");
  await viewer.waitFor("answer", /^Walking/);
  await viewer.page.reload();
  await viewer.press("Walk");
  await viewer.waitFor("answer", /^Standing/);
  assert((await viewer.numbers("answer"))[1] < 1300);
});

testFromAbove("one click shows the doorway that is too narrow", KEEP, async (viewer) => {
  await viewer.bake({ "agent-radius": "1.8" });
  await viewer.slide("cut", 0.3);
  await viewer.use("Path", [-15, 6], [-17, -8]);
  await viewer.press("Show what stands between");
  const [x, , z] = await viewer.numbers("findings");
  assert(Math.hypot(x + 15, z) < 2, await viewer.text("findings"));
  await viewer.snapshot("keep-doorway");
});

test("a level in centimeters gets its advice at once, with a button", async (context) => {
  const folder = await mkdtemp(join(tmpdir(), "walkable-"));
  context.after(() => rm(folder, { recursive: true }));
  const meters = await readFile(join(ROOT, "fixtures/levels/keep.obj"), "utf8");
  const level = join(folder, "Keep.obj");
  await writeFile(
    level,
    meters.replace(/^v .*/gm, (line) => line.replace(/-?[\d.]+/g, (it) => String(100 * Number(it)))),
  );
  // With a size of one's own the bake starts, and the advice is a warning.
  for (const [flags, place] of /** @type {const} */ ([
    [[], "error"],
    [["--agent-radius", "0.5"], "early-warnings"],
  ])) {
    await Viewer.with([level, ...flags], async (viewer) => {
      await viewer.waitFor(place, /Keep.obj: .* centimeters/);
      assert.doesNotMatch(await viewer.text(place), /--/);
      await viewer.snapshot(`centimeters-${place}`);
      await viewer.press("scale 0.01");
      await viewer.waitFor("command", /--scale 0.01/);
      assert.equal((await viewer.text("error")) + (await viewer.text("warnings")), "");
    });
  }
});

testFromAbove("an error can be closed, and no reload brings it back", YARD, async (viewer) => {
  await viewer.page.setViewportSize({ width: 600, height: 500 });
  await viewer.bake({ "agent-radius": "3000" });
  await viewer.press("Close");
  assert(!(await viewer.page.locator("#error-box").isVisible()));
  await viewer.press("Bake");
  await viewer.press("agent radius");
  assert.equal(await viewer.page.locator(":focus").getAttribute("name"), "agent-radius");
  await viewer.page.reload();
  await viewer.settle();
});
