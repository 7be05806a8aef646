// Geometry that the tools draw over the level.

import { VERTEX_WORDS } from "./geometry.js";
import { UP, add } from "./vector.js";

/** @import { Geometry, Key } from "./geometry.js" */
/** @import { Vector } from "./vector.js" */
/** @typedef {{ point: Vector, color: Vector, width: number }} Vertex */

/** @type {Record<"yellow" | "pink" | "white" | "orange" | "black" | "red", Vector>} */
export const COLORS = {
  yellow: [255, 216, 64],
  pink: [255, 96, 160],
  white: [255, 255, 255],
  orange: [255, 150, 70],
  black: [8, 10, 14],
  red: [255, 80, 70],
};

/**
 * A level circle, with its first point again at its end.
 * @param {Vector} center
 * @param {number} radius
 */
export function circle(center, radius, sides = 48) {
  const step = (2 * Math.PI) / sides;
  return Array.from({ length: sides + 1 }, (_, side) =>
    add(center, [Math.sin(side * step), 0, Math.cos(side * step)], radius),
  );
}

/** Points are in the navmesh's axes. */
export class Sketch {
  /** @type {Vertex[]} */
  #corners = [];
  /** @type {Vertex[]} */
  #ends = [];
  /** @type {Key[]} */
  #legend = [];

  /** @param {Vector[]} points @param {Vector} color @param {number} width */
  line(points, color, width) {
    points
      .slice(1)
      .forEach((point, index) => this.#ends.push({ point: points[index], color, width }, { point, color, width }));
    return this;
  }

  /** @param {Vector} point @param {Vector} color */
  dot(point, color, width = 13) {
    return this.line([point, point], color, width);
  }

  /** @param {string} label @param {Vector} color */
  key(label, color) {
    this.#legend.push({ label, color });
    return this;
  }

  /** @param {Vector} base @param {{ radius: number, height: number }} size @param {Vector} color */
  agent(base, { radius, height }, color) {
    const top = add(base, UP, height);
    const [lower, upper] = [base, top].map((center) => circle(center, Math.max(radius, height / 20), 20));
    for (let side = 1; side < lower.length; side++) {
      const [a, b, c, d] = [lower[side - 1], lower[side], upper[side], upper[side - 1]];
      this.#corners.push(...[a, b, c, a, c, d, top, d, c].map((point) => ({ point, color, width: 0 })));
    }
    return this;
  }

  /** @returns {Geometry} */
  finish() {
    return { triangles: pack(this.#corners), lines: pack(this.#ends), legend: this.#legend };
  }
}

/** @param {Vertex[]} vertices */
function pack(vertices) {
  const words = new Uint32Array(vertices.length * VERTEX_WORDS);
  const [floats, bytes] = [new Float32Array(words.buffer), new Uint8Array(words.buffer)];
  vertices.forEach(({ point, color, width }, index) => {
    floats.set(point, index * VERTEX_WORDS);
    bytes.set([...color, width], (index * VERTEX_WORDS + 3) * 4);
  });
  return words;
}
