// What the last bake gave: counts, warnings and the time of each stage.

import { withButtons } from "./advice.js";
import { call } from "./api.js";
import { create, fill } from "./dom.js";
import { complain } from "./notices.js";

/** @import { World } from "./world.js" */
/** @typedef {{ stages: { name: string, milliseconds: number }[], fraction: number }} Times */

/** @param {World} world */
export function showReports(world) {
  let bakes = 0;
  world.listeners.push((change) => {
    const { title, navmesh, milliseconds } = world.state;
    document.title = `${title} - Walkable`;
    fill("title", title);
    const took = milliseconds === null ? "" : `\nBaked in ${showTime(milliseconds)}`;
    fill("summary", navmesh ? navmesh.summary + took : "None yet");
    fill("warnings", ...(navmesh?.warnings ?? []).map((text) => create("li", {}, ...withButtons(text))));
    if (change !== "all") return;
    const bake = ++bakes;
    ["times", "times-note"].forEach((id) => fill(id));
    if (!navmesh || milliseconds === null) return;
    // Timing bakes again, so nothing waits for it.
    call("times")
      .then((response) => response.json())
      .then((times) => bake === bakes && showTimes(times), complain);
  });
}

/** @param {number} milliseconds */
const showTime = (milliseconds) => `${milliseconds.toFixed(milliseconds < 100 ? 1 : 0)} ms`;

/** @param {Times} times */
function showTimes({ stages, fraction }) {
  const longest = Math.max(...stages.map(({ milliseconds }) => milliseconds));
  const rows = stages.map(({ name, milliseconds }) => {
    const bar = create("div", {});
    bar.style.width = `${(milliseconds / longest) * 100}%`;
    return create(
      "tr",
      {},
      create("td", {}, name),
      create("td", { className: "bar" }, bar),
      create("td", {}, showTime(milliseconds)),
    );
  });
  fill("times", ...rows);
  fill(
    "times-note",
    fraction < 1
      ? `Stages of the first ${Math.ceil(100 * fraction)}% of the bake, timed in a run of their own.`
      : "Stages are timed in a run of their own.",
  );
}
