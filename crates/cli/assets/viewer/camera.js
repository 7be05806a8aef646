// A camera that orbits a point.

import { add, clamp, cross, distance, dot, mix, scale, subtract, unit } from "./vector.js";

/** @import { Vector } from "./vector.js" */
/** @typedef {{ origin: Vector, direction: Vector }} Ray */

/** The distance at which the view is 2 high. */
const FOCAL = 2.8;
const START = { turn: 0.5, tilt: 0.75 };

/**
 * The directions to the right, up and back of a view.
 * @param {number} turn
 * @param {number} tilt
 * @returns {[Vector, Vector, Vector]}
 */
export function basis(turn, tilt) {
  /** @type {[Vector, Vector]} */
  const [right, back] = [
    [Math.cos(turn), 0, -Math.sin(turn)],
    [Math.sin(turn) * Math.cos(tilt), Math.sin(tilt), Math.cos(turn) * Math.cos(tilt)],
  ];
  return [right, cross(back, right), back];
}

export class Camera {
  /** @type {Vector} */
  target = [0, 0, 0];
  distance = 1;
  turn = START.turn;
  tilt = START.tilt;
  aspect = 1;
  /** The diagonal of what there is to see. */
  reach = 1;

  get basis() {
    return basis(this.turn, this.tilt);
  }

  get eye() {
    return add(this.target, this.basis[2], this.distance);
  }

  /** What the shaders project with: the scale along x and y, and the nearest and farthest depth. */
  get lens() {
    return [FOCAL / this.aspect, FOCAL, this.distance / 30, this.distance + this.reach * 2];
  }

  resetAngle() {
    Object.assign(this, START);
  }

  /** Moves just far enough back to see a box. @param {[Vector, Vector]} bounds */
  frame([low, high]) {
    const [right, up, back] = this.basis;
    this.target = mix(low, high, 0.5);
    this.reach = distance(low, high) || 1;
    const needed = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => {
      const corner = subtract(
        [(bits & 1 ? high : low)[0], (bits & 2 ? high : low)[1], (bits & 4 ? high : low)[2]],
        this.target,
      );
      const across = Math.max(Math.abs(dot(corner, right)) / this.aspect, Math.abs(dot(corner, up)) * 1.2);
      return dot(corner, back) + across * FOCAL;
    });
    this.distance = Math.max(...needed, this.reach / 2) * 1.03;
  }

  /** @param {number} x @param {number} y How far the pointer moved, in heights of the view. */
  orbit(x, y) {
    this.turn -= x * 4;
    this.tilt = clamp(this.tilt + y * 3, -0.3, Math.PI / 2);
  }

  /** Drags the ground along. @param {number} x @param {number} y As for `orbit`. */
  pan(x, y) {
    const [right, ahead] = basis(this.turn, Math.PI / 2);
    const span = (2 * this.distance) / FOCAL;
    const steepness = Math.max(Math.sin(this.tilt), 0.3);
    this.target = add(add(this.target, right, -x * span), ahead, (y * span) / steepness);
  }

  /** @param {number} factor @param {Vector} fixed The point that stays where it is in the view. */
  zoom(factor, fixed) {
    const allowed = clamp(this.distance * factor, this.reach / 5000, this.reach * 20) / this.distance;
    this.target = mix(fixed, this.target, allowed);
    this.distance *= allowed;
  }

  /**
   * @param {number} x From -1 at the left to 1.
   * @param {number} y From -1 at the bottom to 1.
   * @returns {Ray}
   */
  ray(x, y) {
    const [right, up, back] = this.basis;
    return { origin: this.eye, direction: unit(add(add(scale(back, -FOCAL), right, x * this.aspect), up, y)) };
  }
}
