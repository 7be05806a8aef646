// Watches the server's crowd and its walking character, and passes on orders. The page keeps none of their state.

import { ask } from "./api.js";
import { nextFrame } from "./dom.js";
import { complain } from "./notices.js";

/** @import { Vector } from "./vector.js" */
/** @import { World } from "./world.js" */

/**
 * Places are in the navmesh's axes.
 * @typedef {{ at: Vector, state: string, pace: number }} Agent Its pace is a share of its speed.
 * @typedef {{ character: Agent | null, monsters: Agent[], goal: Vector | null, isChasing: boolean, isMoving: boolean }} Actors
 */

export class Simulation {
  /** @type {Actors} */
  actors = { character: null, monsters: [], goal: null, isChasing: false, isMoving: false };
  /** Run whenever the server has described the actors. @type {(() => void)[]} */
  listeners = [];
  /** Gives the way in which this page steers the character, if it does. @type {() => Vector | null} */
  steering = () => null;
  #isWatching = false;
  #queue = Promise.resolve();

  /** @param {World} world */
  constructor(world) {
    this.world = world;
    world.listeners.push(() => (world.state.navmesh ? this.order({}) : undefined));
    // A hidden tab may have missed all that happened.
    document.addEventListener("visibilitychange", () => this.wake());
  }

  /** @param {{ order?: "gather" | "send" | "chase" | "dismiss" | "place" | "leave", at?: Vector }} order */
  async order(order) {
    await this.#ask(order);
    this.wake();
  }

  /** Asks in each frame, until all is still. */
  wake() {
    if (this.#isWatching || !this.world.state.navmesh) return;
    const watch = async () => {
      do {
        await nextFrame();
        await this.#ask({});
      } while (this.actors.isMoving || this.steering());
    };
    this.#isWatching = true;
    watch()
      .catch(complain)
      .finally(() => (this.#isWatching = false));
  }

  /** One after another, so that an old answer never replaces a newer one. @param {object} request */
  #ask(request) {
    const run = async () => {
      this.actors = await ask("crowd", { ...request, steer: this.steering() });
      this.listeners.forEach((listener) => listener());
    };
    this.#queue = this.#queue.then(run, run);
    return this.#queue;
  }
}
