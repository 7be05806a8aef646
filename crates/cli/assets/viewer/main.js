// Starts the page.

import { ask } from "./api.js";
import { Baking } from "./baking.js";
import { attempt, find } from "./dom.js";
import { offerFindings } from "./findings.js";
import { offerLayers } from "./layers.js";
import { followPointer } from "./pointer.js";
import { showReports } from "./report.js";
import { offerSettings } from "./settings.js";
import { offerTools } from "./toolbar.js";
import { World } from "./world.js";

attempt(async () => {
  const world = new World(find("canvas", HTMLCanvasElement), await ask("state"));
  const baking = new Baking(world);
  offerLayers(world);
  offerSettings(world, baking);
  offerFindings(world);
  showReports(world);
  followPointer(world, offerTools(world, baking));
  world.frame();
  await world.announce("all");
  await baking.watch();
});
