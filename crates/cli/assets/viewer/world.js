// What is on show, shared by the panels and the tools.

import { ask, query } from "./api.js";
import { Camera } from "./camera.js";
import { create, fill, nextFrame, show } from "./dom.js";
import { intersect } from "./geometry.js";
import { complain, tell } from "./notices.js";
import { Renderer } from "./renderer.js";
import { add, distance, dot, groundDistance, mix, scale } from "./vector.js";

/** @import { State } from "./api.js" */
/** @import { Ray } from "./camera.js" */
/** @import { Geometry } from "./geometry.js" */
/** @import { Role } from "./renderer.js" */
/** @import { Sketch } from "./sketch.js" */
/** @import { Vector } from "./vector.js" */

/** What changed: everything, by a bake or another agent; or only the navmesh, by an edit. @typedef {"all" | "navmesh"} Change */

const FLIGHT_MILLISECONDS = 500;

/** @type {(what: string, clicked: Vector, point: Vector) => string} */
export const movedRemark = (what, clicked, point) =>
  `The ${what} is off the navmesh, and was moved by ${show(distance(clicked, point))}`;

export class World {
  camera = new Camera();
  /** The share of the level's height that shows. */
  cutShare = 1;
  backFaces = false;
  /** Run when the state changes. @type {((change: Change) => Promise<void> | void)[]} */
  listeners = [];
  /** The names of the pieces that tools have drawn, which clicks pass through. @type {Set<string>} */
  #sketches = new Set();
  #refreshed = Promise.resolve();
  /** @type {Map<string, { role: Role, geometry: Geometry }>} */
  #pieces = new Map();
  #legend = "";
  #drawPending = false;
  #renderer;

  /** @param {HTMLCanvasElement} canvas @param {State} state */
  constructor(canvas, state) {
    this.canvas = canvas;
    this.state = state;
    this.#renderer = new Renderer(canvas);
    new ResizeObserver(() => this.redraw()).observe(canvas);
    // Without this the browser would never give the context back.
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => {
      this.#renderer = new Renderer(canvas);
      [...this.#pieces].forEach(([name, { role, geometry }]) => this.set(name, role, geometry));
    });
  }

  /** The size of those who walk. */
  get body() {
    return { radius: this.state.radius, height: this.state.agent.height };
  }

  /** Catches up with the server. */
  refresh() {
    const fetchState = async () => {
      const before = this.state;
      /** @type {State} */
      const state = await ask("state");
      if (state.revision === before.revision) return;
      this.state = state;
      if (String(state.bounds) !== String(before.bounds)) this.frame();
      await this.announce(state.origin === before.origin && state.agent.name === before.agent.name ? "navmesh" : "all");
    };
    // One after another, so that an old state never replaces a newer one.
    this.#refreshed = this.#refreshed.then(fetchState, fetchState);
    return this.#refreshed;
  }

  /** @param {Change} change */
  async announce(change) {
    complain(this.state.problem ?? "");
    tell("");
    await Promise.all(this.listeners.map((listener) => listener(change)));
  }

  /** Makes a call that changes the state, and shows the result. @param {string} name @param {object} [request] */
  async change(name, request) {
    const reply = await ask(name, request);
    await this.refresh();
    return reply;
  }

  /**
   * The nearest point on the navmesh, and whether it is visibly elsewhere.
   * @param {Vector} clicked
   * @param {number} slack How far aside it may be.
   */
  async snap(clicked, slack = this.state.cellSize) {
    const point = this.toMesh((await query("nearest", { at: this.toUser(clicked) })).point);
    const step = this.state.agent.climb + 2 * this.state.cellHeight;
    return { point, isMoved: groundDistance(point, clicked) > slack || Math.abs(point[1] - clicked[1]) > step };
  }

  /** The same point, of which the user is told if it is elsewhere. @param {Vector} clicked @param {string} what */
  async place(clicked, what) {
    const { point, isMoved } = await this.snap(clicked);
    if (isMoved) tell(movedRemark(what, clicked, point));
    return point;
  }

  /** @param {Vector} target @param {number} distance */
  async flyTo(target, distance) {
    const from = { ...this.camera };
    const started = await nextFrame();
    for (let share = 0; share < 1; this.redraw()) {
      share = Math.min(((await nextFrame()) - started) / FLIGHT_MILLISECONDS, 1);
      const eased = share * share * (3 - 2 * share);
      this.camera.target = mix(from.target, target, eased);
      this.camera.distance = from.distance * (distance / from.distance) ** eased;
    }
  }

  frame() {
    this.redraw();
    this.camera.frame(this.state.bounds);
  }

  /** @param {Vector} point In the navmesh's axes. @returns {Vector} */
  toUser(point) {
    const [x, y, z] = this.state.axes;
    return [dot(point, x), dot(point, y), dot(point, z)];
  }

  /** @param {Vector} point In the user's frame. */
  toMesh(point) {
    const [x, y, z] = this.state.axes;
    return add(add(scale(x, point[0]), y, point[1]), z, point[2]);
  }

  /** Shows, replaces or with null removes a piece. @param {string} name @param {Role} role @param {Geometry | null} geometry */
  set(name, role, geometry) {
    if (geometry) this.#pieces.set(name, { role, geometry });
    else this.#pieces.delete(name);
    this.#renderer.set(name, role, geometry);
    this.#showLegend();
    this.redraw();
  }

  /** Shows what a tool has drawn, in place of what it drew before. @param {string} name @param {Sketch | null} sketch */
  present(name, sketch) {
    this.#sketches.add(name);
    this.set(name, "mark", sketch?.finish() ?? null);
  }

  /** The first thing on show along a ray. @param {Ray} ray @param {string} [ignored] A layer to look through. */
  pick(ray, ignored) {
    const nearest = this.#depth(ray, (name) => name !== ignored && !this.#sketches.has(name));
    return nearest < Infinity ? add(ray.origin, ray.direction, nearest) : null;
  }

  /** Whether a ray meets what a tool has drawn before it meets any layer. @param {Ray} ray @param {string} tool */
  hits(ray, tool) {
    return this.#depth(ray, (name) => name === tool) < this.#depth(ray, (name) => !this.#sketches.has(name));
  }

  /** @param {Ray} ray @param {(name: string) => boolean} counts */
  #depth(ray, counts) {
    const pieces = [...this.#pieces].filter(([name]) => counts(name)).map(([, piece]) => piece);
    const depths = pieces.map(({ role, geometry }) =>
      intersect(geometry, ray, { cut: this.cut, backFaces: this.backFaces || role !== "solid" }),
    );
    return Math.min(...depths);
  }

  redraw() {
    this.camera.aspect = this.canvas.clientWidth / Math.max(this.canvas.clientHeight, 1);
    if (this.#drawPending) return;
    this.#drawPending = true;
    requestAnimationFrame(() => {
      this.#drawPending = false;
      this.#renderer.draw(this.camera, this.state, { cut: this.cut, backFaces: this.backFaces });
    });
  }

  /** The height above which nothing shows. */
  get cut() {
    const [[, low], [, high]] = this.state.bounds;
    return this.cutShare < 1 ? low + (high - low) * this.cutShare : 1e30;
  }

  #showLegend() {
    const keys = [...this.#pieces.values()].flatMap(({ geometry }) => geometry.legend);
    const distinct = [...new Map(keys.map(({ label, color }) => [label, color]))];
    if (String(distinct) === this.#legend) return;
    this.#legend = String(distinct);
    const entries = distinct.map(([label, color]) => {
      const swatch = create("i", {});
      swatch.style.background = `rgb(${color})`;
      return create("li", {}, swatch, label);
    });
    fill("legend", ...entries);
  }
}
