// The entry "walkable-navmesh/query": a smaller module that only loads, queries and slides.

import { asArray, once } from "./loading.js";
import start, { Nav } from "./small.js";

export { Mover, Nav } from "./small.js";
export { version } from "./loading.js";
export { WalkableError } from "./values.js";

/** @typedef {import("./types.js").Point} Point */
/** @typedef {import("./types.js").Vector} Vector */
/** @typedef {import("./types.js").Options} Options */
/** @typedef {import("./types.js").Route} Route */
/** @typedef {import("./types.js").Crossing} Crossing */
/** @typedef {import("./types.js").Hit} Hit */
/** @typedef {import("./types.js").Edge} Edge */
/** @typedef {import("./types.js").Slide} Slide */

/** Loads the module, from beside this file unless it is given a source. `open` does wait for that, and the classes' static methods do not. */
export const ready = once(start, () => new URL("./small_bg.wasm", import.meta.url));

/**
 * Reads a .nav.
 * @param {import("./types.js").Bytes} bytes
 */
export async function open(bytes) {
  await ready();
  return Nav.fromBytes(await asArray(bytes));
}
