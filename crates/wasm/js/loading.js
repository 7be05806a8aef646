import { view } from "./values.js";

/**
 * A function that starts a WebAssembly module the first time that it is called.
 * @param {(options: { module_or_path: any }) => Promise<unknown>} start
 * @param {URL} file
 */
export function once(start, file) {
  /** @type {Promise<unknown> | undefined} */
  let started;
  // Node cannot fetch a file. Asked for in this way, its module is none of a bundler's business.
  const files = file.protocol === "file:" && /** @type {any} */ (globalThis).process?.getBuiltinModule("fs");
  return () => (started ??= start({ module_or_path: files ? files.readFileSync(file) : file }));
}

/** @param {import("./types.js").Bytes} bytes */
export async function asArray(bytes) {
  return view(bytes instanceof Blob ? await bytes.arrayBuffer() : bytes);
}
