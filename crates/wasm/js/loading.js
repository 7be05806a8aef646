import { WalkableError, view } from "./values.js";

/** The package's version. */
export const version = () => "0.0.0";

// In a variable, it is none of a bundler's business.
const FILES = "node:fs/promises";

/** @param {import("./types.js").Source} source */
async function read(source) {
  if (!(source instanceof URL || typeof source === "string")) return source;
  // Node cannot fetch a file.
  if (!String(source).startsWith("file:") || !("process" in globalThis)) return fetch(source);
  return (await import(/* @vite-ignore */ /* webpackIgnore: true */ FILES)).readFile(new URL(source));
}

/**
 * A function that starts a WebAssembly module, unless it has done so.
 * @param {(options: { module_or_path: any }) => Promise<unknown>} start
 * @param {() => URL} usual
 */
export function once(start, usual) {
  /** @type {Promise<void> | undefined} */
  let started;
  const load = async (/** @type {import("./types.js").Source | undefined} */ source) => {
    await start({ module_or_path: await read(source ?? usual()) });
  };
  return (/** @type {import("./types.js").Source | undefined} */ source = undefined) =>
    (started ??= load(source).catch((cause) => {
      started = undefined;
      throw new WalkableError("io", `cannot load the .wasm: ${cause}; try again, or give its URL or bytes to ready()`);
    }));
}

/** @param {import("./types.js").Bytes} bytes */
export async function asArray(bytes) {
  return view(bytes instanceof Blob ? await bytes.arrayBuffer() : bytes);
}
