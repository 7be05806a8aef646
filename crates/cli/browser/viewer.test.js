import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import { Viewer, launchBrowser } from "./viewer.js";

const YARD = ["fixtures/levels/yard.obj", "--preset", "unreal"];
const browser = await launchBrowser();
after(() => browser.close());

/** @param {string} name @param {(viewer: Viewer) => Promise<void>} use */
function testFromAbove(name, use) {
  test(name, () =>
    Viewer.with(browser, YARD, async (viewer) => {
      await viewer.press("From above");
      await use(viewer);
      assert.equal(await viewer.text("error"), "");
    }),
  );
}

testFromAbove("draws the navmesh, and each layer", async (viewer) => {
  assert.match(await viewer.text("summary"), /^43 polygons/);
  assert((await viewer.blueShare()) > 0.25);
  await viewer.page.getByLabel("polygons").uncheck();
  await viewer.settle();
  assert((await viewer.blueShare()) < 0.01);
  const keys = {
    voxels: /voxels/,
    distance: /at an edge/,
    regions: /each region/,
    contours: /contours/,
    detail: /detail/,
    islands: /island/,
    tiles: /tile/,
  };
  for (const [layer, key] of Object.entries(keys)) {
    await viewer.page.getByLabel(layer, { exact: true }).check();
    await viewer.waitFor("legend", key);
  }
});

testFromAbove("orbits, pans and zooms", async (viewer) => {
  const { mouse } = viewer.page;
  /** @param {"left" | "right"} button */
  const drag = async (button) => {
    await mouse.move(620, 400);
    await mouse.down({ button });
    await mouse.move(680, 400, { steps: 2 });
    await mouse.up({ button });
  };
  const [[x], [besideX]] = [await viewer.hover([620, 400]), await viewer.hover([680, 400])];
  await drag("right");
  assert(Math.abs((await viewer.hover([680, 401]))[0] - x) < 40);
  await mouse.wheel(0, -416);
  await viewer.settle();
  const span = (await viewer.hover([710, 400]))[0] - (await viewer.hover([650, 400]))[0];
  assert(Math.abs(span / (besideX - x) - 0.5) < 0.1, `${span}`);
  await drag("left");
  assert(Math.abs((await viewer.hover([710, 400]))[1] - (await viewer.hover([650, 400]))[1]) > span / 5);
});

testFromAbove("bakes again, and hands over the command and the file", async (viewer) => {
  const { page } = viewer;
  await page.getByLabel("agent radius").fill("wide");
  await viewer.press("Bake");
  assert.match(await viewer.text("error"), /`wide` is not a value of agent-radius/);
  const before = await viewer.blueShare();
  await page.getByLabel("agent radius").fill("150");
  await viewer.press("Bake");
  assert((await viewer.blueShare()) < before * 0.85);
  await viewer.waitFor("times", /Rasterize.*ms.*Detail.*ms/);
  await viewer.press("Copy command");
  assert.match(
    await page.evaluate(() => navigator.clipboard.readText()),
    /^walkable build \S+yard.obj .*--agent-radius 150 .*-o yard.nav$/,
  );
  const [download] = await Promise.all([page.waitForEvent("download"), viewer.press("Download .nav")]);
  assert.equal(download.suggestedFilename(), "yard.nav");
  assert((await readFile(await download.path())).includes("agent-radius"));
});

testFromAbove("finds a path, a ray's hit and the nearest wall", async (viewer) => {
  await viewer.click([-44, -790]);
  assert(Math.abs((await viewer.numbers("cursor"))[2] - 457) < 40, "the platform's height is Z");
  await viewer.click([0, 0]);
  assert.match(await viewer.text("answer"), /^Complete path/);
  const [usual, shortest] = await viewer.numbers("answer");
  assert(usual > 1900 && usual < 2200 && shortest > 1800 && shortest <= usual * 1.02, `${usual} and ${shortest}`);

  await viewer.press("Raycast");
  await viewer.click([0, 0]);
  await viewer.click([0, -790]);
  assert.match(await viewer.text("answer"), /^Hit after/);
  await viewer.press("Wall");
  await viewer.click([1250, 200]);
  await viewer.click([650, 200]);
  assert.match(await viewer.text("answer"), /^The nearest wall is \d{3}\b/);
});

testFromAbove("walks into a wall, and slides along it", async (viewer) => {
  const { keyboard } = viewer.page;
  await viewer.press("Walk");
  await viewer.click([1250, 200]);
  await keyboard.down("d");
  await viewer.waitFor("answer", /^(Stopped|Sliding).* at 14\d\d/);
  const [, y] = await viewer.numbers("answer");
  await keyboard.down("w");
  await viewer.waitFor("answer", /^(Stopped|Sliding).* at 14[\d.]+, -\d{3}/);
  await Promise.all(["d", "w"].map((key) => keyboard.up(key)));
  assert(y > 0, "it met the wall before it slid");
});

testFromAbove("sends a crowd to a point", async (viewer) => {
  await viewer.press("Crowd");
  await viewer.click([-300, 100]);
  await viewer.waitFor("answer", /^[1-9]\d* agents are waiting/);
  await viewer.click([300, 0]);
  await viewer.waitFor("answer", /agents have come to rest/);
});

testFromAbove("drops and removes an obstacle and a link", async (viewer) => {
  const pathLength = async () => {
    await viewer.press("Path");
    return (await viewer.numbers("answer"))[0];
  };
  await viewer.click([-400, 0]);
  await viewer.click([200, 0]);
  const open = await pathLength();
  for (const [done, lengthens] of /** @type {const} */ ([
    ["Added", true],
    ["Removed", false],
  ])) {
    await viewer.press("Obstacle");
    await viewer.click([-100, 0]);
    assert.match(await viewer.text("answer"), new RegExp(`^${done} obstacle 1`));
    assert.equal((await pathLength()) > open + 30, lengthens);
  }
  await viewer.press("Link");
  await viewer.click([-44, -790]);
  await viewer.click([0, 0]);
  assert.match(await viewer.text("summary"), /1 link/);
  await viewer.click([0, 0]);
  assert.match(await viewer.text("summary"), /0 links/);
});

test("keeps names as text, and switches between agents", () =>
  Viewer.with(browser, [...YARD, "--agent", "<img src=x>=30,180,90", "--agent", "ogre=150,300,90"], async (viewer) => {
    assert.equal(await viewer.text("title"), "yard.obj (<img src=x>)");
    assert.equal(await viewer.page.locator("img[src=x]").count(), 0);
    const small = await viewer.blueShare();
    await viewer.page.locator("#agent").selectOption("ogre");
    await viewer.settle();
    assert((await viewer.blueShare()) < small * 0.9);
  }));
