// The findings of `walkable check`, as a list that flies to each.

import { withButtons } from "./advice.js";
import { patiently } from "./api.js";
import { create, fill, find, show } from "./dom.js";
import { cutAbove } from "./layers.js";
import { attempt } from "./notices.js";
import { COLORS, Sketch } from "./sketch.js";
import { UP, add } from "./vector.js";

/** @import { Vector } from "./vector.js" */
/** @import { World } from "./world.js" */
/** @typedef {{ kind: string, at: Vector, message: string, on_trip: boolean }} Finding */

const MOST_LISTED = 100;
/** How far from a finding the camera stops, in the agent's heights. */
const VIEW_DISTANCE = 12;

export class Findings {
  #button = find("check", HTMLButtonElement);
  /** Counts the checks, so that only the last is shown. */
  #asked = 0;

  /** @param {World} world */
  constructor(world) {
    this.world = world;
    this.#button.addEventListener("click", () => attempt(() => this.check()));
    let radius = world.state.radius;
    world.listeners.push((change) => {
      this.#button.disabled = !world.state.hasLevel || !world.state.navmesh;
      if (change === "all" || radius !== world.state.radius) this.#reset("");
      radius = world.state.radius;
    });
  }

  /** With a trip, it shows only what stands between those two points. @param {Vector[]} [trip] */
  async check(trip) {
    const own = this.#reset("Checking…");
    const note = (/** @type {string} */ text) => own === this.#asked && fill("findings-note", text || "Checking…");
    const request = { trip: trip?.map((end) => this.world.toUser(end)) };
    const response = await patiently("check", request, () => own === this.#asked, note).catch((error) => {
      this.#reset("");
      throw error;
    });
    /** @type {Finding[]} */
    const all = (await response?.json()) ?? [];
    if (own !== this.#asked) return;
    const findings = trip ? all.filter((finding) => finding.on_trip) : all;
    fill("findings", ...findings.slice(0, MOST_LISTED).map((finding) => this.#item(findings, finding)));
    fill("findings-note", summary(findings.length, trip !== undefined));
    this.#pin(findings);
    find("findings-note", HTMLElement).scrollIntoView({ block: trip ? "center" : "nearest" });
    if (trip && findings.length > 0) await this.#visit(findings, findings[0]);
  }

  /** @param {string} note */
  #reset(note) {
    fill("findings");
    fill("findings-note", note);
    this.#pin([]);
    return ++this.#asked;
  }

  /** @param {Finding[]} findings @param {Finding} finding */
  #item(findings, finding) {
    const title = `${finding.kind.replaceAll("_", " ")} at ${finding.at.map(show).join(", ")}`;
    const go = create("button", { onclick: () => attempt(() => this.#visit(findings, finding)) }, title);
    return create("li", {}, go, ...withButtons(finding.message));
  }

  /** @param {Finding[]} findings @param {Finding} finding */
  async #visit(findings, finding) {
    const { world } = this;
    this.#pin(findings, finding);
    cutAbove(world, world.toMesh(finding.at)[1] + 1.2 * world.body.height);
    await world.flyTo(world.toMesh(finding.at), VIEW_DISTANCE * world.body.height);
  }

  /** @param {Finding[]} findings @param {Finding} [chosen] */
  #pin(findings, chosen) {
    const sketch = new Sketch();
    for (const finding of findings) {
      const foot = this.world.toMesh(finding.at);
      const head = add(foot, UP, this.world.body.height);
      const color = finding === chosen ? COLORS.white : COLORS.red;
      sketch.line([foot, head], color, 3).dot(head, color).key("finding", COLORS.red);
    }
    this.world.present("Findings", sketch);
  }
}

/** @param {number} count @param {boolean} isForTrip */
function summary(count, isForTrip) {
  if (isForTrip && count === 0) return "The level joins the two points. An obstacle, a door or a flag stands between.";
  if (isForTrip) return "Between the start and the goal:";
  const rest = count > MOST_LISTED ? `, of which the worst ${MOST_LISTED} are listed` : "";
  return `${count} ${count === 1 ? "finding" : "findings"}${rest}`;
}
