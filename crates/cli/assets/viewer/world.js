// What is on show, shared by the panels and the tools.

import { fetchState } from "./api.js";
import { Camera } from "./camera.js";
import { create, fill } from "./dom.js";
import { intersect } from "./geometry.js";
import { Renderer } from "./renderer.js";
import { add, dot, scale } from "./vector.js";

/** @import { State } from "./api.js" */
/** @import { Ray } from "./camera.js" */
/** @import { Geometry } from "./geometry.js" */
/** @import { Role } from "./renderer.js" */
/** @import { Sketch } from "./sketch.js" */
/** @import { Vector } from "./vector.js" */

/** What changed: everything, by a bake or another agent; or only the navmesh, by an edit. @typedef {"all" | "navmesh"} Change */

export class World {
  camera = new Camera();
  /** The share of the level's height that shows. */
  cutShare = 1;
  backFaces = false;
  /** Run when the state changes. @type {((change: Change) => Promise<void> | void)[]} */
  listeners = [];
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

  /** @param {State} state @param {Change} change */
  async update(state, change) {
    const moved = String(state.bounds) !== String(this.state.bounds);
    this.state = state;
    if (moved) this.frame();
    fill("error", state.problem ?? "");
    await Promise.all(this.listeners.map((listener) => listener(change)));
  }

  /** Bakes with the present settings, but for these. @param {Record<string, string>} changed */
  async bakeWith(changed) {
    const settings = this.state.settings.map(({ name, value }) => [name, changed[name] ?? value]);
    await this.update(await fetchState("bake", { settings }), "all");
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

  /** Shows what the tool in hand has found. @param {Sketch | null} sketch @param {string} answer */
  present(sketch, answer) {
    this.set("tool", "mark", sketch?.finish() ?? null);
    fill("answer", answer);
  }

  /** The first thing on show along a ray. @param {Ray} ray */
  pick(ray) {
    const pickable = [...this.#pieces].filter(([name]) => name !== "tool").map(([, piece]) => piece);
    const hits = pickable.map(({ role, geometry }) =>
      intersect(geometry, ray, { cut: this.#cut, backFaces: this.backFaces || role !== "solid" }),
    );
    const nearest = Math.min(...hits);
    return nearest < Infinity ? add(ray.origin, ray.direction, nearest) : null;
  }

  redraw() {
    this.camera.aspect = this.canvas.clientWidth / Math.max(this.canvas.clientHeight, 1);
    if (this.#drawPending) return;
    this.#drawPending = true;
    requestAnimationFrame(() => {
      this.#drawPending = false;
      this.#renderer.draw(this.camera, this.state, { cut: this.#cut, backFaces: this.backFaces });
    });
  }

  get #cut() {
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
