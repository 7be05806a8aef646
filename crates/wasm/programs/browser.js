import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { chromium } from "playwright-core";

const TYPES = { html: "text/html", js: "text/javascript", wasm: "application/wasm" };

/** Serves this folder until the test ends, and gives its address. */
export async function serve(context) {
  const server = createServer(async (request, response) => {
    const body = await readFile(new URL(`.${request.url}`, import.meta.url)).catch(() => undefined);
    const type = TYPES[request.url.split(".").at(-1)] ?? "text/plain";
    response.writeHead(body ? 200 : 404, { "content-type": type }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  context.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

export async function visit(context, address) {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking"] });
  context.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(address);
  return page;
}
