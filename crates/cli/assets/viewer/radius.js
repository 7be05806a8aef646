// The slider for the body's radius, for which the server cuts the navmesh.

import { fill, find, latestOnly, show } from "./dom.js";
import { attempt } from "./notices.js";

/** @import { World } from "./world.js" */

/** How many times the baked radius the slider adds. */
const REACH = 4;

/** @param {World} world */
export function offerRadius(world) {
  const slider = find("radius", HTMLInputElement);
  const span = () => REACH * Math.max(world.state.agent.radius, world.state.cellSize);
  let unsent = 0;
  const send = latestOnly(() =>
    world.change("radius", { radius: world.state.agent.radius + slider.valueAsNumber * span() }),
  );
  slider.addEventListener("input", () => {
    unsent += 1;
    attempt(() => send().finally(() => (unsent -= 1)));
  });
  world.listeners.push(() => {
    const { radius, agent, navmesh } = world.state;
    slider.disabled = !navmesh;
    if (unsent === 0) slider.value = String((radius - agent.radius) / span());
    fill("radius-value", show(radius));
  });
}
