// The server's one lasting crowd, which holds the walking character too.

import { Refusal, query } from "./api.js";
import { complain, nextFrame } from "./dom.js";
import { distance } from "./vector.js";

/** @import { Vector } from "./vector.js" */
/** @import { World } from "./world.js" */
/** @typedef {{ id: number, at: Vector, state: string }} Agent Its place is in the navmesh's axes. */

/** The walking character's id. */
export const CHARACTER = 0;
/** In the agent's heights a second. */
const SPEED = { character: 3, monster: 2 };
/** Seconds. A longer pause is not made up for. */
const LONGEST_STEP = 0.25;
/** After this many seconds in which nothing has moved, the crowd sleeps until something wakes it. */
const PATIENCE = 2;
const BUSY = ["planning", "moving", "on_link"];

export class Simulation {
  /** @type {Agent[]} */
  agents = [];
  /** Run after each tick, with its length in seconds. @type {((seconds: number) => void)[]} */
  listeners = [];
  /** Each agent's last order, to give again after a bake. @type {Map<number, { to?: Vector, follow?: number }>} */
  #orders = new Map();
  #stillFor = PATIENCE;
  #isRunning = false;
  #queue = Promise.resolve();

  /** @param {World} world */
  constructor(world) {
    this.world = world;
    world.listeners.push(async (change) => {
      if (!world.state.navmesh) return;
      await this.#inTurn(() => (change === "all" ? this.#moveIn() : this.#tick(0)));
    });
  }

  get character() {
    return this.agents.find(({ id }) => id === CHARACTER);
  }

  get monsters() {
    return this.agents.filter(({ id }) => id !== CHARACTER);
  }

  get radius() {
    return Math.max(this.world.state.agent.radius, this.world.state.cellSize / 2);
  }

  get characterSpeed() {
    return SPEED.character * this.world.state.agent.height;
  }

  /** Removes some agents, and adds others. @param {Agent[]} leaving @param {{ id: number, at: Vector }[]} coming */
  replace(leaving, coming) {
    return this.#inTurn(async () => {
      await Promise.all(leaving.map(({ id }) => query("remove_agent", { id })));
      leaving.forEach(({ id }) => this.#orders.delete(id));
      await Promise.all(coming.map((agent) => this.#add(agent))).finally(() => this.#tick(0));
      // A pack goes after a character that has been put somewhere else.
      const chasers = [...this.#orders].filter(([, { follow }]) => coming.some(({ id }) => id === follow));
      await Promise.all(chasers.map(([id, order]) => this.#give(id, order)));
    });
  }

  /** Sends every monster to a point, or after an agent. @param {{ to?: Vector, follow?: number }} order */
  order(order) {
    return this.#inTurn(async () => {
      await Promise.all(this.monsters.map(({ id }) => this.#give(id, order)));
      await this.#tick(0);
    });
  }

  /** @param {Vector} velocity The character's. */
  steer(velocity) {
    return this.#inTurn(() => query("set_velocity", { id: CHARACTER, velocity: this.world.toUser(velocity) }));
  }

  /** Runs work between two ticks, and wakes the crowd. @param {() => Promise<unknown>} work */
  async #inTurn(work) {
    await this.#enqueue(work);
    this.#stillFor = 0;
    if (!this.#isRunning) this.#run().catch(complain);
  }

  /** @param {() => Promise<unknown>} work */
  #enqueue(work) {
    const run = async () => void (await work());
    this.#queue = this.#queue.then(run, run);
    return this.#queue;
  }

  async #run() {
    this.#isRunning = true;
    try {
      for (let before = await nextFrame(); this.agents.length > 0 && this.#stillFor < PATIENCE;) {
        const now = await nextFrame();
        await this.#enqueue(() => this.#tick(Math.min((now - before) / 1000, LONGEST_STEP)));
        before = now;
      }
    } finally {
      this.#isRunning = false;
    }
  }

  /** @param {number} seconds With 0 it only looks. */
  async #tick(seconds) {
    /** @type {{ agents: Agent[] }} */
    const { agents } = await query("tick", seconds > 0 ? { dt: seconds } : { steps: 0 });
    // A bake has emptied the crowd, and the page is about to hear of it.
    if (agents.length === 0 && seconds > 0) return void (this.#stillFor += seconds);
    const before = this.agents;
    this.agents = agents.map(({ id, at, state }) => ({ id, at: this.world.toMesh(at), state }));
    const isActive = this.agents.some(
      ({ at, state }, place) => BUSY.includes(state) || distance(at, before[place]?.at ?? at) > 0,
    );
    this.#stillFor = isActive ? 0 : this.#stillFor + seconds;
    this.listeners.forEach((listener) => listener(seconds));
  }

  /** Puts the agents on a new navmesh, with their orders. Those that it has no ground for are left out. */
  async #moveIn() {
    /** @param {unknown} error */
    const leaveOut = (error) => {
      if (!(error instanceof Refusal)) throw error;
    };
    await Promise.all(this.agents.map((agent) => this.#add(agent).catch(leaveOut)));
    await Promise.all([...this.#orders].map(([id, order]) => this.#give(id, order).catch(leaveOut)));
    await this.#tick(0);
  }

  /** @param {{ id: number, at: Vector }} agent */
  #add({ id, at }) {
    const speed = this.characterSpeed;
    const manner =
      id === CHARACTER
        ? { speed, acceleration: speed * 1000, avoidance: false, pushable: false, priority: 1 }
        : { speed: SPEED.monster * this.world.state.agent.height };
    return query("add_agent", { id, at: this.world.toUser(at), radius: this.radius, ...manner });
  }

  /** @param {number} id @param {{ to?: Vector, follow?: number }} order */
  async #give(id, order) {
    const { to, follow } = order;
    await query("set_target", to ? { id, to: this.world.toUser(to) } : { id, follow, stop_distance: 3 * this.radius });
    this.#orders.set(id, order);
  }
}
