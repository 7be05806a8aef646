import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { chromium } from "playwright-core";

const TYPES = { html: "text/html", js: "text/javascript", wasm: "application/wasm" };

test("the example page predicts every bit, in a browser", async (context) => {
  const server = createServer(async (request, response) => {
    const body = await readFile(new URL(`.${request.url}`, import.meta.url));
    response.writeHead(200, { "content-type": TYPES[request.url.split(".").at(-1)] }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking"] });
  context.after(() => (server.close(), browser.close()));
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/predict.html`);
  await page.getByText("0 moves").waitFor();
  await page.keyboard.down("ArrowRight");
  await page.getByText(/^([6-9]\d|\d{3,}) moves/).waitFor();
  assert.match(await page.locator("#tally").textContent(), /of which 0 differed/);
});
