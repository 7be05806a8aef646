// Calls to the server.

/** @import { Vector } from "./vector.js" */

/**
 * @typedef {{ name: string, value: string, group: string | null, help: string | null }} Setting
 * @typedef {{ id: number, points: Vector[] }} Placed An obstacle's outline or a link's ends, in the user's frame.
 * @typedef {Placed & { height: number, isOpen: boolean | null }} Obstacle Only a door is open or not.
 * @typedef {{ summary: string, warnings: string[], isForeign: boolean, obstacles: Obstacle[], links: Placed[] }} Navmesh
 */

/**
 * @typedef {object} State
 * @property {number} revision Each change raises it.
 * @property {number} origin It tells one bake from another.
 * @property {string | null} undo What Undo would take back.
 * @property {string} title
 * @property {boolean} hasLevel
 * @property {[Vector, Vector]} bounds In the navmesh's axes, which have Y up.
 * @property {[Vector, Vector, Vector]} axes The user's X, Y and Z in the navmesh's axes.
 * @property {number} cellSize
 * @property {number} cellHeight
 * @property {number | null} stageRadius How far stages reach, unless they cover the level.
 * @property {string[]} agents
 * @property {{ name: string, radius: number, height: number, climb: number }} agent
 * @property {number} radius The body's, which may be more than the agent's.
 * @property {string[]} given The settings that were chosen. The others follow from those.
 * @property {Record<string, Record<string, string>>} presets
 * @property {Setting[]} settings
 * @property {string | null} command
 * @property {string} download
 * @property {string | null} problem Why there is no navmesh.
 * @property {number | null} milliseconds
 * @property {Navmesh | null} navmesh
 */

const RETRY_MILLISECONDS = 200;

export class Refusal extends Error {
  /** @param {{ error: string, message: string }} reply */
  constructor({ error, message }) {
    // The library would speak of extents, which the page does not have.
    super(error === "off_mesh" ? "There is no navmesh near there. Click where the ground is colored." : message);
    this.kind = error;
  }
}

/** The server that gave this page is not there. */
export class Unreachable extends Error {}

/**
 * Throws the server's message if it refuses.
 * @param {string} name
 * @param {object} request
 * @param {AbortSignal} [signal]
 */
export async function call(name, request = {}, signal) {
  const body = JSON.stringify(request);
  const response = await fetch(`api/${name}`, { method: "POST", body, signal }).catch((cause) => {
    throw new Unreachable("The viewer does not answer. Start `walkable view`, and open the address that it prints.", {
      cause,
    });
  });
  if (response.status === 403) {
    throw new Unreachable("The viewer has been started again. Open the new address that it has printed.");
  }
  if (!response.ok) throw new Refusal(await response.json());
  return response;
}

/**
 * Makes a call that the server puts off while it is busy. It gives nothing if it is no longer wanted by then.
 * @param {string} name
 * @param {object} request
 * @param {() => boolean} isWanted
 * @param {(reason: string) => unknown} showWait Is given an empty reason when the wait is over.
 */
export async function patiently(name, request, isWanted, showWait) {
  try {
    while (isWanted()) {
      try {
        return await call(name, request);
      } catch (error) {
        if (!(error instanceof Refusal && error.kind === "busy")) throw error;
        showWait(error.message);
        await new Promise((done) => setTimeout(done, RETRY_MILLISECONDS));
      }
    }
  } finally {
    showWait("");
  }
}

/**
 * Sends a request of `walkable query`. Its points are in the user's frame.
 * @param {string} op
 * @param {object} fields
 */
export async function query(op, fields) {
  return ask("query", { op, ...fields });
}

/**
 * Makes a call that answers in JSON.
 * @param {string} name
 * @param {object} [request]
 * @param {AbortSignal} [signal]
 */
export async function ask(name, request, signal) {
  return (await call(name, request, signal)).json();
}
