import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import * as esbuild from "esbuild";
import * as vite from "vite";
import { serve, visit } from "./browser.js";

const BAKE = `
  const room = { vertices: [0, 0, 0, 0, 0, 20, 20, 0, 20, 20, 0, 0], triangles: [0, 1, 2, 0, 2, 3] };
  const length = (await bake(room)).path([2, 0, 10], [18, 0, 10]).length;`;
const SHOW = `${BAKE} document.body.textContent = "length " + length;`;

function project(folder, program, script = "./main.js") {
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/main.js`, `import { bake, ready } from "walkable-navmesh"; ${program}`);
  writeFileSync(`${folder}/index.html`, `<body><script type="module" src="${script}"></script></body>`);
}

async function showsTheLength(context, address) {
  assert.equal(await (await visit(context, address)).getByText("length").textContent(), "length 16");
}

test("Vite needs no setting, to build or to develop", async (context) => {
  project("with-vite", SHOW);
  const settings = { root: "with-vite", base: "./", logLevel: "error" };
  await vite.build(settings);
  await showsTheLength(context, `${await serve(context)}/with-vite/dist/index.html`);
  const server = await (await vite.createServer({ ...settings, server: { host: "127.0.0.1" } })).listen();
  context.after(() => server.close());
  await showsTheLength(context, server.resolvedUrls.local[0]);
});

test("esbuild copies the module when it is imported, and a load that failed can be tried again", async (context) => {
  const program = `import wasm from "walkable-navmesh/full.wasm";
    await ready().then(() => Promise.reject("it was found"), (error) => error.kind === "io" && ready(wasm));`;
  project("with-esbuild", program + SHOW, "./out.js");
  const settings = { entryPoints: ["with-esbuild/main.js"], outfile: "with-esbuild/out.js", bundle: true };
  await esbuild.build({ ...settings, format: "esm", loader: { ".wasm": "file" } });
  await showsTheLength(context, `${await serve(context)}/with-esbuild/index.html`);
});

test("esbuild makes one file for Node, with the module's bytes in it", async () => {
  project(
    "for-node",
    `import wasm from "walkable-navmesh/full.wasm";
    ready(wasm).then(async () => { ${BAKE} console.log(String(length)); });`,
  );
  const settings = { entryPoints: ["for-node/main.js"], outfile: "for-node/out.cjs", bundle: true, logLevel: "error" };
  await esbuild.build({ ...settings, platform: "node", target: "node20", loader: { ".wasm": "binary" } });
  assert.equal(execFileSync(process.execPath, [settings.outfile], { encoding: "utf8" }), "16\n");
});
