// The findings of `walkable check`, as a list that flies to each.

import { ask } from "./api.js";
import { attempt, create, fill, find } from "./dom.js";
import { cutAbove } from "./layers.js";
import { COLORS, Sketch } from "./sketch.js";
import { UP, add } from "./vector.js";

/** @import { Vector } from "./vector.js" */
/** @import { World } from "./world.js" */
/** @typedef {{ kind: string, at: Vector, message: string }} Finding */

const MOST_LISTED = 100;
/** How far from a finding the camera stops, in the agent's heights. */
const VIEW_DISTANCE = 12;

/** @param {World} world */
export function offerFindings(world) {
  const button = find("check", HTMLButtonElement);

  /** @param {Finding[]} findings @param {Finding} [chosen] */
  const pin = (findings, chosen) => {
    const sketch = new Sketch();
    for (const finding of findings) {
      const foot = world.toMesh(finding.at);
      const head = add(foot, UP, world.state.agent.height);
      const color = finding === chosen ? COLORS.white : COLORS.red;
      sketch.line([foot, head], color, 3).dot(head, color).key("finding", COLORS.red);
    }
    world.present("Findings", sketch);
  };

  /** @param {Finding[]} findings @param {string} note */
  const list = (findings, note) => {
    const item = (/** @type {Finding} */ finding) => {
      const go = create("button", {}, create("b", {}, finding.kind.replaceAll("_", " ")), ` ${finding.message}`);
      go.addEventListener("click", () => {
        pin(findings, finding);
        cutAbove(world, world.toMesh(finding.at)[1] + 1.2 * world.state.agent.height);
        attempt(() => world.flyTo(world.toMesh(finding.at), VIEW_DISTANCE * world.state.agent.height));
      });
      return create("li", {}, go);
    };
    fill("findings", ...findings.slice(0, MOST_LISTED).map(item));
    fill("findings-note", note);
    pin(findings);
  };

  button.addEventListener("click", () =>
    attempt(async () => {
      const { origin, agent } = world.state;
      list([], "Checking…");
      /** @type {Finding[]} */
      const findings = await ask("check").finally(() => list([], ""));
      if (origin !== world.state.origin || agent.name !== world.state.agent.name) return;
      const rest = findings.length > MOST_LISTED ? `, of which the worst ${MOST_LISTED} are listed` : "";
      list(findings, `${findings.length} ${findings.length === 1 ? "finding" : "findings"}${rest}`);
    }),
  );
  world.listeners.push((change) => {
    button.disabled = !world.state.hasLevel || !world.state.navmesh;
    if (change === "all") list([], "");
  });
}
