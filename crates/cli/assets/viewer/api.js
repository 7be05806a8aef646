// Calls to the server.

/** @import { Vector } from "./vector.js" */

/**
 * @typedef {{ name: string, value: string, group: string | null, help: string | null }} Setting
 * @typedef {{ id: number, points: Vector[] }} Placed An obstacle's outline or a link's ends, in the user's frame.
 * @typedef {{ summary: string, warnings: string[], isForeign: boolean, obstacles: Placed[], links: Placed[] }} Navmesh
 */

/**
 * @typedef {object} State
 * @property {number} revision Each change raises it.
 * @property {number} origin It tells one bake from another.
 * @property {boolean} canUndo
 * @property {string} title
 * @property {boolean} hasLevel
 * @property {[Vector, Vector]} bounds In the navmesh's axes, which have Y up.
 * @property {[Vector, Vector, Vector]} axes The user's X, Y and Z in the navmesh's axes.
 * @property {number} cellSize
 * @property {number} cellHeight
 * @property {number | null} stageRadius How far stages reach, unless they cover the level.
 * @property {string[]} agents
 * @property {{ name: string, radius: number, height: number, climb: number }} agent
 * @property {Record<string, Record<string, string>>} presets
 * @property {Setting[]} settings
 * @property {string | null} command
 * @property {string} download
 * @property {string | null} problem Why the last bake failed.
 * @property {number | null} milliseconds
 * @property {Navmesh | null} navmesh
 */

/** The library's messages speak of flags and fields, which the page does not have. @type {Record<string, string | undefined>} */
const IN_OUR_TERMS = {
  off_mesh: "There is no navmesh near there. Click where the ground is colored.",
  not_kept: "This navmesh has no voxels, which obstacles need. Start the viewer with the level's file.",
};

export class Refusal extends Error {
  /** @param {{ error: string, message: string }} reply */
  constructor({ error, message }) {
    super(IN_OUR_TERMS[error] ?? message);
    this.kind = error;
  }
}

/**
 * Throws the server's message if it refuses.
 * @param {string} name
 * @param {object} request
 */
export async function call(name, request = {}) {
  const response = await fetch(`api/${name}`, { method: "POST", body: JSON.stringify(request) }).catch((cause) => {
    throw new Error("the viewer does not answer; start `walkable view` again", { cause });
  });
  if (!response.ok) throw new Refusal(await response.json());
  return response;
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
 */
export async function ask(name, request) {
  return (await call(name, request)).json();
}
