// The row of tools, of which one is in hand.

import { attempt, create, fill } from "./dom.js";
import { crowdTool } from "./tools/crowd.js";
import { linkTool, obstacleTool } from "./tools/edit.js";
import { pathTool, raycastTool, wallTool } from "./tools/measure.js";
import { walkTool } from "./tools/walk.js";

/** @import { Vector } from "./vector.js" */
/** @import { World } from "./world.js" */

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} hint
 * @property {(point: Vector, shift: boolean) => Promise<void>} click The point is in the navmesh's axes.
 * @property {() => Promise<void>} [show] Shows its result anew: when it is taken up, or the navmesh has changed.
 * @property {() => void} [stop] Stops whatever it has running.
 */

/**
 * @param {World} world
 * @returns {(point: Vector, event: MouseEvent) => void} What a click on the level does.
 */
export function offerTools(world) {
  const tools = [pathTool, raycastTool, wallTool, walkTool, obstacleTool, linkTool, crowdTool].map((make) =>
    make(world),
  );
  const buttons = tools.map(({ name }) => create("button", {}, name));
  let inHand = tools[0];

  /** @param {Tool} tool */
  const takeUp = async (tool) => {
    inHand.stop?.();
    inHand = tool;
    buttons.forEach((button, index) => (button.ariaPressed = String(tools[index] === tool)));
    fill("hint", tool.hint);
    world.present(null, "");
    if (world.state.navmesh) await tool.show?.();
  };
  /** @param {() => Promise<void>} action */
  const afresh = (action) => {
    fill("error", world.state.problem ?? "");
    attempt(action);
  };

  buttons.forEach((button, index) => button.addEventListener("click", () => afresh(() => takeUp(tools[index]))));
  fill("tools", ...buttons);
  world.listeners.push(() => takeUp(inHand));
  return (point, { shiftKey }) => afresh(() => inHand.click(point, shiftKey));
}
