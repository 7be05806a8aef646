// Starts the page.

import { fetchState } from "./api.js";
import { attempt, find } from "./dom.js";
import { offerLayers } from "./layers.js";
import { followPointer } from "./pointer.js";
import { showReports } from "./report.js";
import { offerSettings } from "./settings.js";
import { offerTools } from "./toolbar.js";
import { World } from "./world.js";

attempt(async () => {
  const world = new World(find("canvas", HTMLCanvasElement), await fetchState("state"));
  offerLayers(world);
  offerSettings(world);
  showReports(world);
  followPointer(world, offerTools(world));
  world.frame();
  await world.update(world.state, "all");
});
