// Starts `walkable view`, and works its page as a person would.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

/** @import { ChildProcess } from "node:child_process" */
/** @import { Page } from "playwright-core" */

export const ROOT = resolve(import.meta.dirname, "../../..");
const WALKABLE = resolve(process.env.WALKABLE ?? join(ROOT, "target/release/walkable"));

export const YARD = ["fixtures/levels/yard.obj", "--preset", "unreal"];
export const KEEP = ["fixtures/levels/keep.gset"];
export const PANDORA = ["../shared/corpus/levels/pandora.obj", "--scale", "0.125"];

/** @param {string[]} flags Paths start from the workspace. */
export async function startServer(flags) {
  const server = spawn(WALKABLE, ["view", "--json", ...flags], { cwd: ROOT, stdio: ["ignore", "pipe", "inherit"] });
  const first = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
  assert(!first.done, "the viewer did not start");
  return { server, url: new URL(JSON.parse(first.value).url) };
}

function launchBrowser() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert(executablePath, "chromium is not on the PATH; install it, or set CHROMIUM");
  // SwiftShader gives WebGL2 where there is no graphics card.
  return chromium.launch({
    executablePath,
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
  });
}

const browser = await launchBrowser();
after(() => browser.close());

/**
 * A test that starts with the level baked and seen from above, and must end with no error on show.
 * @param {string} name @param {string[]} flags @param {(viewer: Viewer) => Promise<void>} use
 */
export function testFromAbove(name, flags, use) {
  test(name, { skip: !existsSync(join(ROOT, flags[0])) && `${flags[0]} is not here` }, () =>
    Viewer.with(flags, async (viewer) => {
      if (!flags.some((flag) => flag.startsWith("unreal"))) viewer.groundAxes = [0, 2];
      await viewer.settle();
      await viewer.press("From above");
      await use(viewer);
      assert.equal(await viewer.text("error"), "");
    }),
  );
}

export class Viewer {
  /** Which of the coordinates shown run across and down the view from above. */
  groundAxes = [0, 1];

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /**
   * Runs `use` on a viewer, and fails if the page had an error or asked another server for anything.
   * @param {string[]} flags Paths start from the workspace.
   * @param {(viewer: Viewer, server: ChildProcess) => Promise<void>} use
   */
  static async with(flags, use) {
    const context = await browser.newContext({
      viewport: { width: 1280, height: 800 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    const page = await context.newPage();
    // Crowds walk in real time, and slower than that on a busy machine.
    page.setDefaultTimeout(120_000);
    const { server, url } = await startServer(flags);
    try {
      /** @type {string[]} */
      const faults = [];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on(
        "console",
        (message) => /GL_INVALID|INVALID_|Content Security/.test(message.text()) && faults.push(message.text()),
      );
      page.on("request", (request) => request.url().includes(url.origin) || faults.push(request.url()));
      await page.goto(url.href);
      const viewer = new Viewer(page);
      await use(viewer, server);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
      server.kill();
    }
  }

  /** Waits until the page has done and drawn what it was asked. */
  async settle() {
    await this.page.waitForSelector("body[aria-busy=false]:has(#progress[hidden])");
    await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }

  /** @param {string} id */
  async text(id) {
    return (await this.page.locator(`#${id}`).textContent()) ?? "";
  }

  /** The numbers in an element's text. @param {string} id */
  async numbers(id) {
    return ((await this.text(id)).match(/-?\d+(\.\d+)?/g) ?? []).map(Number);
  }

  /** @param {string} id @param {RegExp} hasText */
  async waitFor(id, hasText) {
    await this.page
      .locator(`#${id}`, { hasText })
      .waitFor()
      .catch(async () =>
        assert.fail(`#${id} is "${await this.text(id)}", not ${hasText}; ${await this.text("error")}`),
      );
  }

  /** @param {string} name */
  async press(name) {
    await this.page.getByRole("button", { name, exact: true }).click();
    await this.settle();
  }

  /** The coordinates that the page shows for a pixel. @param {number[]} pixel */
  async hover([x, y]) {
    await this.page.mouse.move(x, y);
    return this.numbers("cursor");
  }

  /**
   * The pixel over a place on the ground, seen from above, found by the coordinates shown.
   * @param {number[]} goal
   * @returns {Promise<[number, number]>}
   */
  async find(goal) {
    /** @param {number[]} pixel */
    const under = async (pixel) => {
      const shown = await this.hover(pixel);
      return this.groundAxes.map((axis) => shown[axis]);
    };
    let pixel = [620, 400];
    const [middle, aside] = [await under(pixel), await under(pixel.map((value) => value + 10))];
    for (let tries = 0; tries < 4; tries++) {
      const at = await under(pixel);
      pixel = pixel.map((value, axis) => value + ((goal[axis] - at[axis]) * 10) / (aside[axis] - middle[axis]));
    }
    return [pixel[0], pixel[1]];
  }

  /** @param {number[]} goal */
  async click(goal) {
    await this.page.mouse.click(...(await this.find(goal)));
    await this.settle();
  }

  /** @param {string} tool @param {number[][]} places */
  async use(tool, ...places) {
    await this.press(tool);
    for (const place of places) await this.click(place);
  }

  /** Moves a slider to a share of its length. @param {string} id @param {number} share */
  async slide(id, share) {
    await this.page.locator(`#${id}`).fill(String(share));
    await this.settle();
  }

  /** Another tab on the same viewer. */
  async secondTab() {
    const second = new Viewer(await this.page.context().newPage());
    await second.page.goto(this.page.url());
    await second.settle();
    return second;
  }

  /** @param {string} key */
  async type(key) {
    await this.page.keyboard.press(key);
    await this.settle();
  }

  /** A setting's field. @param {string} name */
  field(name) {
    return this.page.locator(`#fields [name="${name}"]`);
  }

  /** @param {Record<string, string>} settings */
  async bake(settings) {
    for (const [name, text] of Object.entries(settings)) await this.field(name).fill(text);
    await this.press("Bake");
  }

  /** The length, cost and time of each search. */
  async searches() {
    const rows = await this.page.locator("#answer tr:has(td)").allInnerTexts();
    return Object.fromEntries(
      rows.map((row) => row.split("\t")).map(([name, ...cells]) => [name, cells.map(parseFloat)]),
    );
  }

  /** Saves a picture in the folder that SCREENSHOTS names, if it is set. @param {string} name */
  async snapshot(name) {
    if (process.env.SCREENSHOTS) await this.page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  }

  /** The share of the page's pixels that have the navmesh's blue. */
  async blueShare() {
    const bytes = [...(await this.page.locator("canvas").screenshot({ type: "jpeg" }))];
    return this.page.evaluate(async (bytes) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
        new OffscreenCanvas(image.width, image.height).getContext("2d")
      );
      context.drawImage(image, 0, 0);
      const { data } = context.getImageData(0, 0, image.width, image.height);
      return (
        data.filter((red, at) => at % 4 === 0 && data[at + 2] > 110 && red < data[at + 2] / 3).length /
        (data.length / 4)
      );
    }, bytes);
  }
}
