// Starts the page.

import { ask } from "./api.js";
import { Baking } from "./baking.js";
import { find } from "./dom.js";
import { Findings } from "./findings.js";
import { offerLayers } from "./layers.js";
import { attempt, complain } from "./notices.js";
import { followPointer } from "./pointer.js";
import { offerRadius } from "./radius.js";
import { showReports } from "./report.js";
import { offerSettings } from "./settings.js";
import { Simulation } from "./simulation.js";
import { offerTools } from "./toolbar.js";
import { World } from "./world.js";

find("close-error", HTMLButtonElement).addEventListener("click", () => complain(""));

attempt(async () => {
  const world = new World(find("canvas", HTMLCanvasElement), await ask("state"));
  const simulation = new Simulation(world);
  const baking = new Baking(world, simulation);
  offerLayers(world);
  offerRadius(world);
  offerSettings(world, baking);
  showReports(world);
  followPointer(world, offerTools({ world, baking, simulation, findings: new Findings(world) }));
  world.frame();
  await world.announce("all").finally(() => baking.watch());
});
