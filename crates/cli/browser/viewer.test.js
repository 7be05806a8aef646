import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { KEEP, PANDORA, Viewer, YARD, testFromAbove } from "./viewer.js";

testFromAbove("draws the navmesh, and each layer", YARD, async (viewer) => {
  assert.match(await viewer.text("summary"), /^72 polygons/);
  assert((await viewer.blueShare()) > 0.25);
  await viewer.page.getByLabel("polygons").uncheck();
  await viewer.settle();
  assert((await viewer.blueShare()) < 0.01);
  const keys = {
    voxels: /floor with headroom/,
    distance: /at an edge/,
    regions: /each layer/,
    contours: /walls and drops/,
    detail: /detail/,
    islands: /island/,
    tiles: /tile/,
  };
  for (const [layer, key] of Object.entries(keys)) {
    await viewer.page.getByLabel(layer, { exact: true }).check();
    await viewer.waitFor("legend", key);
  }
});

testFromAbove("orbits, pans and zooms", YARD, async (viewer) => {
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

testFromAbove("bakes again, and hands over the command and the file", YARD, async (viewer) => {
  const { page } = viewer;
  await page.getByLabel("agent radius").fill("wide");
  await viewer.press("Bake");
  assert.match(await viewer.text("error"), /`wide` is not a value of agent.radius/);
  const before = await viewer.blueShare();
  await page.getByLabel("agent radius").fill("150");
  await viewer.press("Bake");
  assert((await viewer.blueShare()) < before * 0.85);
  await viewer.waitFor("times", /Triangles.*ms.*Polygons.*ms/);
  await viewer.press("Copy command");
  assert.match(
    await page.evaluate(() => navigator.clipboard.readText()),
    /^walkable build \S+yard.obj .*--agent-radius 150 .*-o yard.nav$/,
  );
  const [download] = await Promise.all([page.waitForEvent("download"), viewer.press("Download .nav")]);
  assert.equal(download.suggestedFilename(), "yard.nav");
  assert((await readFile(await download.path())).includes("agent-radius"));
});

testFromAbove("finds a path, a ray's hit and the nearest wall", YARD, async (viewer) => {
  await viewer.click([-44, -790]);
  assert(Math.abs((await viewer.numbers("cursor"))[2] - 457) < 40, "the platform's height is Z");
  await viewer.click([0, 0]);
  assert.match(await viewer.text("answer"), /^Complete path/);
  const { "Detour's": usual, shortest, best } = await viewer.searches();
  assert(shortest[0] > 1700 && shortest[0] <= best[0] && best[0] <= usual[0] && usual[0] < 2200, `${usual} ${best}`);
  assert([usual, shortest, best].every(([length, cost, time]) => cost >= length && time > 0));
  await viewer.snapshot("yard-path");

  await viewer.press("Raycast");
  await viewer.click([0, 0]);
  await viewer.click([0, -790]);
  assert.match(await viewer.text("answer"), /^Hit after/);
  await viewer.press("Wall");
  await viewer.click([1250, 200]);
  await viewer.click([650, 200]);
  assert.match(await viewer.text("answer"), /^The nearest wall is \d{3}\b/);
});

testFromAbove("walks into a wall, and slides along it", YARD, async (viewer) => {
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

testFromAbove("sends a crowd to a point", YARD, async (viewer) => {
  await viewer.press("Crowd");
  await viewer.click([-300, 100]);
  await viewer.waitFor("answer", /^Agents: [1-9]\d* waiting$/);
  await viewer.click([300, 0]);
  await viewer.waitFor("answer", /^Agents: \d+ arrived$/);
});

testFromAbove("drops and removes an obstacle and a link", YARD, async (viewer) => {
  const pathLength = async () => {
    await viewer.press("Path");
    return (await viewer.searches()).best[0];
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
    assert.match(await viewer.text("status"), new RegExp(`^${done} (barrel|obstacle) 1`));
    assert.equal((await pathLength()) > open + 30, lengthens);
  }
  await viewer.press("Link");
  await viewer.click([-44, -790]);
  await viewer.click([0, 0]);
  assert.match(await viewer.text("summary"), /1 link/);
  await viewer.click([0, 0]);
  assert.match(await viewer.text("summary"), /0 links/);
});

const AGENTS = [...YARD, "--agent", "<img src=x>=30,180,90", "--agent", "ogre=150,300,90"];
testFromAbove("keeps names as text, switches agents, and edits the chosen one", AGENTS, async (viewer) => {
  assert.equal(await viewer.text("title"), "yard.obj (<img src=x>)");
  assert.equal(await viewer.page.locator("img[src=x]").count(), 0);
  const small = await viewer.blueShare();
  await viewer.page.locator("#agent").selectOption("ogre");
  await viewer.settle();
  assert((await viewer.blueShare()) < small * 0.9);
  assert.equal(await viewer.field("agent-radius").inputValue(), "150");
  await viewer.bake({ "agent-radius": "60", "jump-down": "300" });
  assert.match(await viewer.text("command"), /=30,180,90' --agent 'ogre=60,300,90' --agent-jumps 'ogre=300,0,0' /);
});

testFromAbove("warns of a long bake, shows its progress, and cancels it", YARD, async (viewer) => {
  const { page } = viewer;
  const summary = await viewer.text("summary");
  await viewer.field("cell-size").fill("0.25");
  await page.locator("#bake").click();
  await viewer.waitFor("long-bake", /million cells/);
  await viewer.snapshot("long-bake");
  await page.getByText("Bake anyway").click();
  await page.locator("#progress").waitFor();
  await viewer.type("Escape");
  assert.equal(await viewer.text("summary"), summary);
  assert(await page.locator("#unbaked").isVisible());
});

test("shows the level and progress during the first bake", () =>
  Viewer.with([...YARD, "--cell-size", "0.25"], async (viewer) => {
    await viewer.page.locator("#progress").waitFor();
    await viewer.waitFor("legend", /steep/);
    await viewer.snapshot("first-bake");
    await viewer.press("Cancel");
    await viewer.page.locator("#preset").selectOption("unreal");
    await viewer.press("Bake");
    assert.match(await viewer.text("summary"), /^72 polygons/);
  }));

testFromAbove("keeps what is typed during a bake", YARD, async (viewer) => {
  await viewer.page.route("**/api/bake", async (route) => {
    await viewer.field("agent-height").fill("120");
    await route.continue();
  });
  await viewer.bake({ "agent-radius": "60.0" });
  const values = await Promise.all(["agent-height", "agent-radius"].map((name) => viewer.field(name).inputValue()));
  assert.deepEqual(values, ["120", "60"]);
});

testFromAbove("keeps the last mesh beside an error, which a narrow window shows", YARD, async (viewer) => {
  const { page } = viewer;
  const before = await viewer.blueShare();
  await viewer.bake({ "agent-radius": "3000" });
  assert.match(await viewer.text("error"), /^The bake failed/);
  assert((await viewer.blueShare()) > before * 0.9);
  await page.setViewportSize({ width: 600, height: 500 });
  await viewer.press("Bake");
  const box = await page.locator("#error").boundingBox();
  assert(box && box.y >= 0 && box.y + box.height <= 500 && (await page.evaluate(() => scrollY)) > 0);
  await viewer.snapshot("narrow");
  await viewer.bake({ "agent-radius": "30" });
});

test("back faces come on with a failed bake, and can be turned off", () =>
  Viewer.with([...YARD, "--agent-radius", "3000"], async (viewer) => {
    await viewer.waitFor("error", /walkable/);
    const box = viewer.page.getByLabel("Back faces");
    assert(await box.isChecked());
    await box.uncheck();
    await viewer.press("Bake");
    assert(!(await box.isChecked()));
  }));

testFromAbove("loses nothing to a bake or a reload, agrees with a second tab, and undoes", YARD, async (viewer) => {
  const second = await viewer.secondTab();
  await viewer.page.bringToFront();
  await viewer.use("Link", [-44, -790], [0, 0]);
  await viewer.press("Obstacle");
  await viewer.page.mouse.dblclick(...(await viewer.find([-400, 0])));
  await viewer.waitFor("status", /^Added barrel 1/);
  await viewer.bake({ "agent-radius": "60" });
  const both = /--agent-radius 60 .*"add_obstacle".*"add_link"/;
  await second.waitFor("command", both);
  await second.page.close();
  await viewer.page.reload();
  await viewer.waitFor("command", both);
  await viewer.press("Undo");
  assert.equal(await viewer.field("agent-radius").inputValue(), "30");
  await viewer.type("Control+z");
  assert.match(await viewer.text("command"), /unreal --request [^ ]*"add_link"[^ ]* -o/);
});

testFromAbove("says why a click did nothing, and Escape takes back half a link", YARD, async (viewer) => {
  await viewer.page.mouse.click(250, 400);
  await viewer.waitFor("error", /^There is nothing there/);
  await viewer.bake({ "agent-radius": "300" });
  await viewer.use("Link", [-44, -790]);
  assert.match(await viewer.text("error"), /^Each end of a link must be on the navmesh|^There is no navmesh near/);
  await viewer.bake({ "agent-radius": "30" });
  await viewer.click([0, 0]);
  await viewer.type("Escape");
  await viewer.click([300, 0]);
  assert.match(await viewer.text("answer"), /^Now click the other end/);
});

testFromAbove("a pack chases the character through a new obstacle, with the path still shown", YARD, async (viewer) => {
  const { page } = viewer;
  await viewer.use("Path", [-44, -790], [0, 0]);
  await viewer.use("Walk", [1250, 200]);
  await viewer.use("Crowd", [-300, 100], [1250, 200]);
  await viewer.waitFor("answer", /on their way.*chase the character/);
  await viewer.use("Obstacle", [500, 100]);
  assert.match(await viewer.text("legend"), /best path/);
  await page.locator("#cut").press("End");
  await viewer.press("Walk");
  await page.locator("#cut").focus();
  await page.keyboard.down("ArrowRight");
  await viewer.waitFor("answer", / at 14\d\d/);
  await page.keyboard.up("ArrowRight");
  await viewer.press("Crowd");
  await viewer.waitFor("answer", /^Agents: \d+ arrived\. They chase/);
  await viewer.snapshot("yard-pack");
});

testFromAbove("says that a goal was moved or cannot be reached, and prices areas", KEEP, async (viewer) => {
  await viewer.use("Path", [0, 2], [-5.8, 21.9]);
  assert.match(await viewer.text("answer"), /^The goal is off the navmesh, and was moved|^There is no navmesh near/);
  await viewer.use("Path", [0, 2], [-20, 18.5]);
  assert.match(await viewer.text("answer"), /^The goal cannot be reached/);
  await viewer.use("Path", [-4, 1.5], [-4, 11.5]);
  await viewer.page.locator("#costs").fill("1=30");
  await viewer.type("Enter");
  const { shortest, best } = await viewer.searches();
  assert(Number.isNaN(shortest[1]) && best[0] > shortest[0] && best[1] < 2 * best[0], `${best} and ${shortest}`);
  await viewer.snapshot("keep-costs");
});

testFromAbove("a crowd lasts over a link, and says where it cannot go", KEEP, async (viewer) => {
  await viewer.use("Crowd", [0, 2], [-20, 18.5]);
  await viewer.waitFor("answer", /^Agents: \d+ unable to get there$/);
  await viewer.click([0, 13.5]);
  // The platform has no room for them all.
  await viewer.waitFor("answer", /^Agents: 1\d arrived/);
  await viewer.snapshot("keep-crowd");
  await viewer.click([0, 2]);
  await viewer.waitFor("answer", /on their way/);
  await viewer.waitFor("answer", /^Agents: \d+ arrived$/);
});

const FLAWED = [...KEEP, "--like-recast"];
testFromAbove("lists findings and flies to one", FLAWED, async (viewer) => {
  await viewer.press("Check the level");
  assert.equal(await viewer.text("findings-note"), "2 findings");
  await viewer.page.getByRole("button", { name: /^ground inside solid at -\d/ }).click();
  await viewer.settle();
  const [x, , z] = await viewer.hover([620, 400]);
  assert(Math.hypot(x + 20, z - 17) < 1, `${x}, ${z}`);
  await viewer.snapshot("keep-finding");
});

testFromAbove("a ray follows the stairs", YARD, async (viewer) => {
  await viewer.use("Raycast", [820, -200]);
  const slid = viewer.page.waitForResponse((response) => response.request().postDataJSON()?.op === "slide");
  await viewer.click([820, -780]);
  /** @type {{ points: number[][] }} */
  const { points } = await (await slid).json();
  assert(new Set(points.map(([, , height]) => Math.round(height / 20))).size > 5);
  await viewer.press("Whole level");
  await viewer.snapshot("yard-ray");
});

testFromAbove(
  "opens Unreal's navmesh, in the frame that is chosen",
  ["fixtures/foreign/yard-unreal-4.bin"],
  async (viewer) => {
    assert.match(await viewer.text("summary"), /^Unreal 4 navmesh\n52 polygons/);
    await viewer.page.locator("#frame").selectOption("unreal-nav");
    await viewer.settle();
    viewer.groundAxes = [0, 1];
    await viewer.use("Path", [44, 790], [0, 0]);
    assert.match(await viewer.text("answer"), /^Complete path/);
    await viewer.snapshot("unreal");
    await viewer.use("Link", [0, 0]);
    await viewer.use("Obstacle", [0, 0]);
    assert.match(await viewer.text("status"), /^Added barrel 1/);
  },
);

testFromAbove("generates jumps on a real level", PANDORA, async (viewer) => {
  const [, , before] = await viewer.numbers("summary");
  await viewer.bake({ "jump-down": "5", "jump-up": "1.8", "jump-across": "4" });
  assert.match(await viewer.text("summary"), /Generated: [1-9]\d* drops, \d+ climbs?, \d+ jumps?/);
  assert((await viewer.numbers("summary"))[2] < before);
  await viewer.page.getByLabel("islands", { exact: true }).check();
  await viewer.use("Path", [-45, -25], [45, 28]);
  assert.equal(Object.keys(await viewer.searches()).length, 3);
  await viewer.press("Whole level");
  await viewer.snapshot("pandora");
});
