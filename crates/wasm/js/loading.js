import { WalkableError } from "./values.js";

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
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (bytes instanceof Blob) return new Uint8Array(await bytes.arrayBuffer());
  if (bytes instanceof ArrayBuffer) return new Uint8Array(bytes);
  throw new WalkableError("invalid_argument", "that is not a file's contents; read it into a Uint8Array first");
}
