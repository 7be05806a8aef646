// Calls to the server.

/** @import { Vector } from "./vector.js" */

/**
 * @typedef {{ name: string, value: string, group: string | null, help: string | null }} Setting
 * @typedef {{ id: number, points: Vector[] }} Placed An obstacle's outline or a link's ends, in the user's frame.
 * @typedef {{ summary: string, warnings: string[], dynamic: boolean, obstacles: Placed[], links: Placed[] }} Navmesh
 */

/**
 * @typedef {object} State
 * @property {string} title
 * @property {boolean} hasLevel
 * @property {[Vector, Vector]} bounds In the navmesh's axes, which have Y up.
 * @property {[Vector, Vector, Vector]} axes The user's X, Y and Z in the navmesh's axes.
 * @property {number} cellSize
 * @property {number} cellHeight
 * @property {number | null} stageRadius How far stages reach, unless they cover the level.
 * @property {string[]} agents
 * @property {{ name: string, radius: number, height: number }} agent
 * @property {Setting[]} settings
 * @property {string | null} command
 * @property {string} download
 * @property {string | null} problem Why the bake failed.
 * @property {number | null} milliseconds
 * @property {Navmesh | null} navmesh
 */

/**
 * Throws the server's message if it refuses.
 * @param {string} name
 * @param {object} request
 */
export async function call(name, request = {}) {
  const response = await fetch(`/api/${name}`, { method: "POST", body: JSON.stringify(request) }).catch((cause) => {
    throw new Error("the viewer does not answer; start `walkable view` again", { cause });
  });
  if (!response.ok) throw new Error((await response.json()).message);
  return response;
}

/**
 * Sends a request of `walkable query`. Its points are in the user's frame.
 * @param {string} op
 * @param {object} fields
 */
export async function query(op, fields) {
  return (await call("query", { op, ...fields })).json();
}

/**
 * Makes a call that answers with the state.
 * @param {"state" | "bake" | "agent"} name
 * @param {object} [request]
 * @returns {Promise<State>}
 */
export async function fetchState(name, request) {
  return (await call(name, request)).json();
}
