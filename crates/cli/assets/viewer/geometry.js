// Triangles and lines in the layout that the server sends and the shaders read.

/** @import { Ray } from "./camera.js" */
/** @import { Vector } from "./vector.js" */

/**
 * @typedef {{ label: string, color: Vector }} Key
 * @typedef {{ triangles: Uint32Array, lines: Uint32Array, legend: Key[] }} Geometry
 */

/** A vertex is three floats, then a byte each of red, green, blue and width. */
export const VERTEX_WORDS = 4;

/**
 * @param {ArrayBuffer} bytes
 * @returns {Geometry}
 */
export function decode(bytes) {
  const [triangleCount, lineCount] = new Uint32Array(bytes, 0, 2);
  const triangles = new Uint32Array(bytes, 8, triangleCount * 3 * VERTEX_WORDS);
  const lines = new Uint32Array(bytes, 8 + triangles.byteLength, lineCount * 2 * VERTEX_WORDS);
  const legend = JSON.parse(new TextDecoder().decode(bytes.slice(lines.byteOffset + lines.byteLength)));
  return { triangles, lines, legend };
}

/**
 * How far along a ray it first meets a triangle that shows, or Infinity.
 * @param {Geometry} geometry
 * @param {Ray} ray
 * @param {{ cut: number, backFaces: boolean }} showing
 */
export function intersect({ triangles }, { origin: [ox, oy, oz], direction: [dx, dy, dz] }, { cut, backFaces }) {
  const floats = new Float32Array(triangles.buffer, triangles.byteOffset, triangles.length);
  let nearest = Infinity;
  // Möller and Trumbore's test, on plain numbers since it runs over the whole level as the pointer moves.
  for (let at = 0; at < floats.length; at += 3 * VERTEX_WORDS) {
    const x = floats[at],
      y = floats[at + 1],
      z = floats[at + 2];
    const ux = floats[at + 4] - x,
      uy = floats[at + 5] - y,
      uz = floats[at + 6] - z;
    const vx = floats[at + 8] - x,
      vy = floats[at + 9] - y,
      vz = floats[at + 10] - z;
    const px = dy * vz - dz * vy,
      py = dz * vx - dx * vz,
      pz = dx * vy - dy * vx;
    const facing = ux * px + uy * py + uz * pz;
    const tx = ox - x,
      ty = oy - y,
      tz = oz - z;
    const u = (tx * px + ty * py + tz * pz) / facing;
    if (!(u >= 0 && u <= 1) || (facing < 0 && !backFaces)) continue;
    const qx = ty * uz - tz * uy,
      qy = tz * ux - tx * uz,
      qz = tx * uy - ty * ux;
    const v = (dx * qx + dy * qy + dz * qz) / facing;
    const along = (vx * qx + vy * qy + vz * qz) / facing;
    if (v >= 0 && u + v <= 1 && along > 0 && along < nearest && oy + dy * along <= cut) nearest = along;
  }
  return nearest;
}
