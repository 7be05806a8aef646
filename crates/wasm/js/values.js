// What the WebAssembly modules call to read arguments and to build results.

/** @import * as T from "./types.js" */

/** A failure. Its message gives the problem and, after a semicolon, the remedy. */
export class WalkableError extends Error {
  /**
   * @param {string} kind
   * @param {string} message
   */
  constructor(kind, message) {
    super(message);
    this.name = "WalkableError";
    /** Such as "off_mesh" or "invalid_argument". */
    this.kind = kind;
  }
}

/** @param {unknown} value */
const asNumber = (value) => (typeof value === "number" ? value : NaN);

/** @type {(numbers: ArrayLike<number>) => T.Vector[]} */
function vectors(numbers) {
  /** @type {T.Vector[]} */
  const all = [];
  for (let at = 0; at < numbers.length; at += 3) all.push([numbers[at], numbers[at + 1], numbers[at + 2]]);
  return all;
}

/** @type {(kind: string, message: string) => WalkableError} */
export const error = (kind, message) => new WalkableError(kind, message);

/** @type {(point: T.Point | undefined, axis: number) => number} */
export function coordinate(point, axis) {
  const given = Object(point);
  return asNumber(given.length === 3 ? given[axis] : given["xyz"[axis]]);
}

/** @type {(points: readonly T.Point[]) => number[]} */
export const flatten = (points) =>
  Array.from(points ?? []).flatMap((point) => [0, 1, 2].map((axis) => coordinate(point, axis)));

/** @type {(object: object | undefined, known: string) => string | undefined} */
export const strangeKey = (object, known) =>
  Object.keys(object ?? {}).find((key) => !`, ${known}, `.includes(`, ${key}, `));

/** @type {(object: Record<string, unknown> | undefined, name: string) => number | undefined} */
export function field(object, name) {
  const value = object?.[name] ?? undefined;
  if (value === undefined) return undefined;
  return typeof value === "boolean" ? Number(value) : asNumber(value);
}

/** @type {(options: T.Options) => T.Point | undefined} */
export const extents = (options) => options.extents;

/** @type {(options: T.Options) => number[]} */
export const costs = ({ costs }) =>
  (costs instanceof Map ? [...costs] : Object.entries(costs ?? {})).flatMap(([area, cost]) => [
    Number(area),
    asNumber(cost),
  ]);

/** @type {(options: T.Options) => number[]} */
export const keys = ({ keys }) => [keys ?? []].flat().map(asNumber);

/** @type {(name: string) => string} */
export const text = (name) => String(name);

/** @param {T.Buffer} bytes */
export function view(bytes) {
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (bytes instanceof ArrayBuffer) return new Uint8Array(bytes);
  throw new WalkableError("invalid_argument", "that is not a file's contents; read it into a Uint8Array first");
}

/** JSON would turn a number that is not finite into null, which counts as left out. @param {unknown} request */
export const stringify = (request) =>
  JSON.stringify(request, (_, value) => {
    if (value instanceof Map) return Object.fromEntries(value);
    if (ArrayBuffer.isView(value)) return Object.values(value);
    if (value instanceof Object && "x" in value && "z" in value) return [value.x, value.y, value.z];
    return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
  });

/** @type {(progress: (fraction: number) => boolean, fraction: number) => boolean} */
export const call = (progress, fraction) => progress(fraction);

/** @type {(x: number, y: number, z: number) => T.Vector} */
export const vector = (x, y, z) => [x, y, z];

/**
 * @type {(status: T.Route["status"], points: Float32Array, length: number, cost: number, goal: number | undefined,
 *   links: T.Crossing[], needsLoading: boolean) => T.Route}
 */
export function route(status, points, length, cost, goal, links, needsLoading) {
  return { status, points: vectors(points), length, cost, goal, links, needsLoading };
}

/** @type {(point: number | undefined, kind: T.Crossing["kind"], id: number | undefined, arc: Float32Array) => T.Crossing} */
export const crossing = (point, kind, id, arc) => ({ point, kind, id, arc: vectors(arc) });

/** @type {(t: number, point: T.Vector, normal: T.Vector) => T.Hit} */
export const hit = (t, point, normal) => ({ t, point, normal });

/** @type {(distance: number, point: T.Vector, normal: T.Vector, ledge: boolean, drop?: number, landing?: T.Vector) => T.Edge} */
export function edge(distance, point, normal, ledge, drop, landing) {
  return { distance, point, normal, ledge, drop, landing };
}

/** @type {(outcome: T.Slide["outcome"], contacts: T.Edge[], placedAgain: boolean) => T.Slide} */
export const slide = (outcome, contacts, placedAgain) => ({ outcome, contacts, placedAgain });

/**
 * @type {(state: T.Agent["state"], position: T.Vector, velocity: T.Vector, link: T.Crossing | undefined,
 *   isQueuing: boolean, isPushed: boolean) => T.Agent}
 */
export function agent(state, position, velocity, link, isQueuing, isPushed) {
  return { state, position, velocity, link, isQueuing, isPushed };
}

/** @type {(names: string[], values: unknown[]) => object} */
export const record = (names, values) =>
  Object.fromEntries(names.map((name, at) => [name, values[at]]).filter(([, value]) => value !== undefined));

/** The polygons of each route, kept beside it so that it stays plain JSON. @type {WeakMap<T.Route, BigUint64Array>} */
const corridors = new WeakMap();

/** @type {(route: T.Route, polygons: BigUint64Array) => unknown} */
export const keepCorridor = (route, polygons) => corridors.set(route, polygons);

/** @type {(route: T.Route) => BigUint64Array} */
export const corridor = (route) => corridors.get(route) ?? new BigUint64Array();
