// The switches for the layers, and the loading of those that are on.

import { patiently } from "./api.js";
import { create, fill, find, show } from "./dom.js";
import { decode } from "./geometry.js";
import { attempt } from "./notices.js";
import { UP, groundDistance } from "./vector.js";

/** @import { Role } from "./renderer.js" */
/** @import { World } from "./world.js" */

/**
 * @typedef {object} Layer
 * @property {string} name
 * @property {"level" | "stage" | "bakes" | "navmesh"} origin
 * @property {Role} role
 * @property {string} [surface] Layers of one surface would hide each other, so one is on at a time.
 * @property {boolean} [on] At the start.
 */

/** @type {Layer[]} */
const LAYERS = [
  { name: "level", origin: "level", role: "solid", surface: "solid", on: true },
  { name: "voxels", origin: "stage", role: "solid", surface: "solid" },
  { name: "distance", origin: "stage", role: "ground", surface: "ground" },
  { name: "regions", origin: "stage", role: "ground", surface: "ground" },
  { name: "contours", origin: "stage", role: "ground" },
  { name: "outlines", origin: "bakes", role: "ground" },
  { name: "polygons", origin: "navmesh", role: "ground", surface: "ground", on: true },
  { name: "detail", origin: "navmesh", role: "ground", surface: "ground" },
  { name: "islands", origin: "navmesh", role: "ground", surface: "ground" },
  { name: "tiles", origin: "navmesh", role: "ground" },
  { name: "links", origin: "navmesh", role: "mark", on: true },
  { name: "obstacles", origin: "navmesh", role: "mark", on: true },
];

class Switch {
  /** Counts the loads, so that a slow one cannot replace a later one. */
  #loads = 0;

  /** @param {World} world @param {Layer} layer */
  constructor(world, layer) {
    this.world = world;
    this.layer = layer;
    this.box = create("input", { type: "checkbox", checked: layer.on ?? false });
    this.center = world.camera.target;
  }

  get isOn() {
    return this.box.checked && !this.box.disabled;
  }

  async load() {
    const { world, layer } = this;
    const load = ++this.#loads;
    const { navmesh, hasLevel } = world.state;
    this.box.disabled = !{ level: hasLevel, stage: hasLevel, bakes: hasLevel && navmesh, navmesh }[layer.origin];
    this.center = world.camera.target;
    const request = { layer: layer.name, center: this.center };
    const isWanted = () => this.isOn && load === this.#loads;
    let geometry = null;
    try {
      const response = await patiently("geometry", request, isWanted, (reason) => fill("layers-note", reason));
      if (response) geometry = decode(await response.arrayBuffer());
    } finally {
      if (load === this.#loads) world.set(layer.name, layer.role, geometry);
    }
  }
}

/** @param {World} world */
export function offerLayers(world) {
  const switches = LAYERS.map((layer) => new Switch(world, layer));
  const shownStages = () => switches.filter(({ layer, isOn }) => layer.origin === "stage" && isOn);
  /** @param {Switch[]} some */
  const load = async (some) => {
    find("partial", HTMLElement).hidden = !world.state.stageRadius || shownStages().length === 0;
    await Promise.all(some.map((one) => one.load()));
  };

  fill("layers", ...switches.map(({ box, layer }) => create("label", {}, box, layer.name)));
  for (const own of switches) {
    own.box.addEventListener("change", () => {
      const rivals = switches.filter(
        ({ layer, box }) => box !== own.box && box.checked && layer.surface && layer.surface === own.layer.surface,
      );
      rivals.forEach(({ box }) => (box.checked = false));
      attempt(() => load([own, ...rivals]));
    });
  }
  world.listeners.push(async (change) => {
    const from = (/** @type {string[]} */ ...origins) => switches.filter(({ layer }) => origins.includes(layer.origin));
    // These may wait for a bake, which the rest of the page must not.
    if (change === "all") attempt(() => load(from("stage", "bakes")));
    await load(change === "all" ? from("level", "navmesh") : from("navmesh"));
  });

  // On a large level the stages follow the view, once it has come to rest.
  let seen = world.camera.target;
  setInterval(() => {
    const left = shownStages().filter(
      ({ center }) => groundDistance(center, seen) > (world.state.stageRadius ?? Infinity) / 2,
    );
    if (seen === world.camera.target && left.length > 0) attempt(() => load(left));
    seen = world.camera.target;
  }, 400);

  offerCutaway(world);
}

/** Moves the slider that takes off the upper floors. @param {World} world @param {number} height */
export function cutAbove(world, height) {
  const [[, low], [, high]] = world.state.bounds;
  const cut = find("cut", HTMLInputElement);
  cut.value = String((height - low) / (high - low));
  cut.dispatchEvent(new Event("input"));
}

/** @param {World} world */
function offerCutaway(world) {
  const [cut, backFaces] = ["cut", "back-faces"].map((id) => find(id, HTMLInputElement));
  const apply = () => {
    Object.assign(world, { cutShare: cut.valueAsNumber, backFaces: backFaces.checked });
    const up = world.toUser(UP);
    const axis = up.findIndex((share) => share !== 0);
    fill("cut-value", world.cutShare < 1 ? `${"XYZ"[axis]} ${show(world.cut * up[axis])}` : "");
    world.redraw();
  };
  [cut, backFaces].forEach((input) => input.addEventListener("input", apply));
  let isChosen = false;
  backFaces.addEventListener("input", () => (isChosen = true));
  world.listeners.push(() => {
    // A level that is wound the wrong way has no navmesh, and would not show at all.
    if (!isChosen) backFaces.checked = !world.state.navmesh && world.state.problem !== null;
    apply();
  });
}
