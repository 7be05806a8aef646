// Starts `walkable view`, and works its page as a person would.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

/** @import { Browser, Page } from "playwright-core" */

const ROOT = resolve(import.meta.dirname, "../../..");
const WALKABLE = resolve(process.env.WALKABLE ?? join(ROOT, "target/release/walkable"));

export function launchBrowser() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert(executablePath, "chromium is not on the PATH; install it, or set CHROMIUM");
  // SwiftShader gives WebGL2 where there is no graphics card.
  return chromium.launch({
    executablePath,
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
  });
}

export class Viewer {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /**
   * Runs `use` on a viewer, and fails if the page had an error or asked another server for anything.
   * @param {Browser} browser
   * @param {string[]} flags Paths start from the workspace.
   * @param {(viewer: Viewer) => Promise<void>} use
   */
  static async with(browser, flags, use) {
    const page = await browser.newPage({
      viewport: { width: 1280, height: 800 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    const server = spawn(WALKABLE, ["view", "--json", ...flags], { cwd: ROOT, stdio: ["ignore", "pipe", "inherit"] });
    try {
      const first = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
      assert(!first.done, "the viewer did not start");
      const { url } = JSON.parse(first.value);
      /** @type {string[]} */
      const faults = [];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on(
        "console",
        (message) => /GL_INVALID|INVALID_|Content Security/.test(message.text()) && faults.push(message.text()),
      );
      page.on("request", (request) => request.url().includes(url) || faults.push(request.url()));
      await page.goto(url);
      const viewer = new Viewer(page);
      await viewer.settle();
      await use(viewer);
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
      server.kill();
    }
  }

  /** Waits until the page has done and drawn what it was asked. */
  async settle() {
    await this.page.waitForSelector("body[aria-busy=false]");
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
   * Clicks an X and Y of a level with Z up that is seen from above, steering by the coordinates shown.
   * @param {number[]} goal
   */
  async click(goal) {
    let pixel = [620, 400];
    const [middle, aside] = [await this.hover(pixel), await this.hover(pixel.map((value) => value + 10))];
    for (let tries = 0; tries < 4; tries++) {
      const at = await this.hover(pixel);
      pixel = pixel.map((value, axis) => value + ((goal[axis] - at[axis]) * 10) / (aside[axis] - middle[axis]));
    }
    await this.page.mouse.click(pixel[0], pixel[1]);
    await this.settle();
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
