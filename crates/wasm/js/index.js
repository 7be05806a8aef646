// The entry "walkable-navmesh".

import start, { Level, Nav } from "./full.js";
import { asArray, once } from "./loading.js";
import { WalkableError, stringify } from "./values.js";

export { Crowd, Editor, Fetched, Mover, Nav, Search } from "./full.js";
export { version } from "./loading.js";
export { WalkableError };

/** @typedef {import("./types.js").Point} Point */
/** @typedef {import("./types.js").Vector} Vector */
/** @typedef {import("./types.js").Options} Options */
/** @typedef {import("./types.js").Route} Route */
/** @typedef {import("./types.js").Crossing} Crossing */
/** @typedef {import("./types.js").Hit} Hit */
/** @typedef {import("./types.js").Edge} Edge */
/** @typedef {import("./types.js").Slide} Slide */
/** @typedef {import("./types.js").Agent} Agent */
/** @typedef {import("./types.js").AgentSettings} AgentSettings */
/** @typedef {import("./types.js").Event} Event */
/** @typedef {import("./types.js").Order} Order */
/** @typedef {import("./types.js").Polygons} Polygons */
/** @typedef {import("./types.js").Drawing} Drawing */
/** @typedef {import("./types.js").TopDown} TopDown */
/** @typedef {import("./types.js").Findings} Findings */
/** @typedef {import("./types.js").LinkOptions} LinkOptions */
/** @typedef {import("./types.js").BakeOptions} BakeOptions */
/** @typedef {import("./types.js").Triangles} Triangles */
/** @typedef {import("./types.js").Collider} Collider */
/** @typedef {import("./types.js").Bytes | Triangles | { colliders: readonly Collider[] }} LevelSource */

/** Loads the module, from beside this file unless it is given a source. `open` and `bake` wait for that, and the classes' static methods do not. */
export const ready = once(start, () => new URL("./full_bg.wasm", import.meta.url));

/**
 * Reads a .nav.
 * @param {import("./types.js").Bytes} bytes
 */
export async function open(bytes) {
  await ready();
  return Nav.fromBytes(await asArray(bytes));
}

/**
 * A setting's text, or several for one that is repeated. A list of numbers is one value.
 * @param {unknown} value
 * @returns {string[]}
 */
function texts(value) {
  if (value === undefined || value === null) return [];
  if (typeof value !== "object" || ArrayBuffer.isView(value)) return [String(value)];
  if (Array.isArray(value)) return typeof value[0] === "number" ? [String(value)] : value.map(String);
  return Object.entries(value).map(([name, item]) => `${name}=${item}`);
}

/**
 * A typed array would wrap numbers round and cut off fractions, so they are checked.
 * @template {Uint8Array | Uint32Array | Float32Array} Numbers
 * @param {string} name
 * @param {ArrayLike<number>} given
 * @param {{ new (length: number): Numbers, from(numbers: ArrayLike<number>): Numbers }} Type
 * @param {number} each
 */
function checked(name, given, Type, each) {
  const converted = given instanceof Type ? given : Type.from(given);
  const isExact = converted === given || converted instanceof Float32Array;
  const fits = isExact || converted.every((number, at) => number === given[at]);
  if (fits && converted.length % each === 0) return converted;
  throw new WalkableError("invalid_argument", `\`${name}\` is not valid; give a flat list of ${each} numbers for each`);
}

/**
 * @param {LevelSource} level
 * @param {{ format?: string, colliders?: readonly Collider[], [setting: string]: unknown }} options
 */
async function prepare(level, { format = "obj", colliders = [], ...settings }) {
  if (!["obj", "gltf", "glb"].includes(format)) {
    throw new WalkableError("invalid_argument", `the format "${format}" is not read; export an OBJ or a glTF`);
  }
  await ready();
  const named = Object.entries(settings).flatMap(([name, value]) => {
    const spelled = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    return texts(value).flatMap((text) => [spelled, text]);
  });
  const isFile = !(level instanceof Object && ("triangles" in level || "colliders" in level));
  /** @type {Partial<Triangles> & { colliders?: readonly Collider[] }} */
  const { vertices = [], triangles = [], areas = [], colliders: own = [] } = isFile ? {} : level;
  const prepared = new Level(
    named,
    isFile ? await asArray(level) : undefined,
    checked("vertices", vertices, Float32Array, 3),
    checked("triangles", triangles, Uint32Array, 3),
    checked("areas", areas, Uint8Array, 1),
  );
  try {
    for (const collider of [...own, ...colliders]) addCollider(prepared, collider);
  } catch (error) {
    prepared.free();
    throw error;
  }
  return prepared;
}

/**
 * @param {Level} level
 * @param {Collider} collider
 */
function addCollider(level, { halfExtents, vertices = [], triangles = [], heights = [], holes = [], ...fields }) {
  level.add(
    stringify({ half_extents: halfExtents, ...fields }),
    checked("vertices", vertices, Float32Array, 3),
    checked("triangles", triangles, Uint32Array, 3),
    checked("heights", heights, Float32Array, 1),
    Uint8Array.from(holes, (hole) => (hole ? 1 : 0)),
  );
}

/**
 * Lists what is likely wrong with a level under some settings, and what stands between the two points of a `trip`.
 * @param {LevelSource} level
 * @param {{ trip?: [Point, Point], colliders?: readonly Collider[], [setting: string]: unknown }} [options]
 */
export async function check(level, { trip, ...settings } = {}) {
  const prepared = await prepare(level, settings);
  try {
    return prepared.check(trip ?? []);
  } finally {
    prepared.free();
  }
}

/**
 * Bakes a level. That blocks its thread, so a page should bake a large level in a Worker.
 * @param {LevelSource} level An OBJ or a glTF, triangles, or colliders alone.
 * @param {BakeOptions & { reuse?: Nav }} [options] With `reuse`, an earlier bake, only the tiles that differ are baked.
 */
export async function bake(level, { onProgress, links, volumes, obstacles, reuse, ...settings } = {}) {
  const prepared = await prepare(level, settings);
  /** @type {unknown[]} */
  const thrown = [];
  // An exception must not pass through the module, which could not clean up after it.
  const progress = (/** @type {number} */ fraction) => {
    try {
      return onProgress?.(fraction) !== false;
    } catch (error) {
      thrown.push(error);
      return false;
    }
  };
  try {
    if (reuse) prepared.reuse(reuse);
    return prepared.bake(stringify({ links, volumes, obstacles }), progress);
  } catch (error) {
    throw thrown[0] ?? error;
  } finally {
    prepared.free();
  }
}
