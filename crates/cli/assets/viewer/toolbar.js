// The row of tools, of which one is in hand. What each has drawn stays when another is taken up.

import { attempt, create, fill, find, isTyping } from "./dom.js";
import { Simulation } from "./simulation.js";
import { crowdTool } from "./tools/crowd.js";
import { linkTool, obstacleTool } from "./tools/edit.js";
import { raycastTool, wallTool } from "./tools/measure.js";
import { pathTool } from "./tools/path.js";
import { walkTool } from "./tools/walk.js";

/** @import { Baking } from "./baking.js" */
/** @import { Sketch } from "./sketch.js" */
/** @import { Vector } from "./vector.js" */
/** @import { World } from "./world.js" */

/**
 * What a tool is made with.
 * @typedef {object} Kit
 * @property {World} world
 * @property {Baking} baking
 * @property {Simulation} simulation
 * @property {(sketch: Sketch | null, ...answer: (Node | string)[]) => void} present Shows the tool's result.
 */

/**
 * @typedef {object} Tool
 * @property {string} hint
 * @property {(point: Vector, shift: boolean) => Promise<void>} click The point is in the navmesh's axes.
 * @property {() => Promise<void> | void} clear Takes back what it has drawn or begun.
 * @property {() => Promise<void>} [update] Shows its result anew, as the navmesh has changed.
 */

/** @type {Record<string, (kit: Kit) => Tool>} */
const MAKERS = {
  Path: pathTool,
  Raycast: raycastTool,
  Wall: wallTool,
  Walk: walkTool,
  Obstacle: obstacleTool,
  Link: linkTool,
  Crowd: crowdTool,
};

/**
 * @param {World} world
 * @param {Baking} baking
 * @returns {(point: Vector | null, event: MouseEvent) => void} What a click on the view does.
 */
export function offerTools(world, baking) {
  const simulation = new Simulation(world);
  const undoButton = find("undo", HTMLButtonElement);
  /** @type {Map<string, (Node | string)[]>} */
  const answers = new Map();
  let inHand = "Path";
  let lastAction = Promise.resolve();

  /** @type {(name: string) => Kit["present"]} */
  const presenter =
    (name) =>
    (sketch, ...answer) => {
      world.present(name, sketch);
      answers.set(name, answer);
      if (name === inHand) fill("answer", ...answer);
    };
  const tools = Object.fromEntries(
    Object.entries(MAKERS).map(([name, make]) => [name, make({ world, baking, simulation, present: presenter(name) })]),
  );
  const buttons = Object.keys(tools).map((name) => create("button", { onclick: () => takeUp(name) }, name));

  /** @param {string} name */
  const takeUp = (name) => {
    inHand = name;
    buttons.forEach((button) => (button.ariaPressed = String(button.textContent === name)));
    fill("hint", tools[name].hint);
    fill("answer", ...(answers.get(name) ?? []));
  };
  /** Each action waits for the one before, whose result it may need. @param {() => Promise<unknown> | void} action */
  const inTurn = (action) => {
    const before = lastAction;
    lastAction = attempt(async () => {
      await before;
      if (world.state.navmesh) fill("error");
      await action();
    });
  };
  const undo = () => inTurn(() => world.change("undo").then(() => fill("answer", "Undone")));

  fill("tools", ...buttons);
  takeUp(inHand);
  undoButton.addEventListener("click", undo);
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && baking.isRunning) attempt(() => baking.cancel());
    else if (isTyping(event)) return;
    else if (event.key === "Escape") inTurn(tools[inHand].clear);
    else if (event.key === "z" && (event.ctrlKey || event.metaKey) && world.state.canUndo) undo();
  });
  world.listeners.push(async () => {
    undoButton.disabled = !world.state.canUndo;
    if (world.state.navmesh) await Promise.all(Object.values(tools).map((tool) => tool.update?.()));
  });

  return (point, { shiftKey }) => {
    const tool = tools[inHand];
    inTurn(() => {
      if (!world.state.navmesh) throw new Error(world.state.problem ?? "There is no navmesh until a bake has ended.");
      if (!point) throw new Error("There is nothing there. Click on the level.");
      return tool.click(point, shiftKey);
    });
  };
}
