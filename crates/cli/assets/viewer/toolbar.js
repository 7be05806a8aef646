// The row of tools, of which one is in hand. What each has drawn stays when another is taken up.

import { create, fill, find, isTyping } from "./dom.js";
import { attempt, complain, tell } from "./notices.js";
import { crowdTool } from "./tools/crowd.js";
import { doorTool } from "./tools/door.js";
import { linkTool } from "./tools/link.js";
import { raycastTool, wallTool } from "./tools/measure.js";
import { obstacleTool } from "./tools/obstacle.js";
import { pathTool } from "./tools/path.js";
import { walkTool } from "./tools/walk.js";

/** @import { Baking } from "./baking.js" */
/** @import { Ray } from "./camera.js" */
/** @import { Findings } from "./findings.js" */
/** @import { Simulation } from "./simulation.js" */
/** @import { Sketch } from "./sketch.js" */
/** @import { Vector } from "./vector.js" */
/** @import { World } from "./world.js" */

/**
 * What a tool is made with.
 * @typedef {object} Kit
 * @property {World} world
 * @property {Baking} baking
 * @property {Simulation} simulation
 * @property {Findings} findings
 * @property {(sketch: Sketch | null, ...answer: (Node | string)[]) => void} present Shows the tool's result.
 */

/**
 * @typedef {object} Tool
 * @property {string} hint
 * @property {(click: { point: Vector, ray: Ray, shift: boolean }) => Promise<void>} click In the navmesh's axes.
 * @property {Hand["grab"]} [grab]
 * @property {() => Promise<void> | void} [clear] Takes back what it has drawn or begun.
 * @property {() => string | null} [begun] What it has begun, for Undo to take back first.
 * @property {() => Promise<void>} [update] Shows its result anew, as the navmesh has changed.
 */

/**
 * What the pointer does with the tool in hand.
 * @typedef {object} Hand
 * @property {(ray: Ray, shift: boolean) => void} click
 * @property {(point: Vector) => ((to: Vector) => Promise<void>) | undefined} grab Gives what moves the thing there.
 */

/** @type {Record<string, (kit: Kit) => Tool>} */
const MAKERS = {
  Path: pathTool,
  Raycast: raycastTool,
  Wall: wallTool,
  Walk: walkTool,
  Obstacle: obstacleTool,
  Door: doorTool,
  Link: linkTool,
  Crowd: crowdTool,
};

/** @param {Omit<Kit, "present">} kit @returns {Hand} */
export function offerTools(kit) {
  const { world, baking } = kit;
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
    Object.entries(MAKERS).map(([name, make]) => [name, make({ ...kit, present: presenter(name) })]),
  );
  const buttons = Object.keys(tools).map((name) => create("button", { onclick: () => takeUp(name) }, name));

  const undoable = () => tools[inHand].begun?.() ?? world.state.undo;
  const showUndo = () =>
    Object.assign(undoButton, { disabled: !undoable(), title: `Take back ${undoable() ?? "nothing"}` });

  /** @param {string} name */
  const takeUp = (name) => {
    // Half a link would else wait unseen, and Undo would take back something older first.
    if (tools[inHand].begun?.()) tools[inHand].clear?.();
    inHand = name;
    showUndo();
    buttons.forEach((button) => (button.ariaPressed = String(button.textContent === name)));
    fill("hint", tools[name].hint);
    fill("answer", ...(answers.get(name) ?? []));
  };
  /** Each action waits for the one before, whose result it may need. @param {() => Promise<unknown> | void} action */
  const inTurn = (action) => {
    const before = lastAction;
    lastAction = attempt(async () => {
      await before;
      if (world.state.navmesh) complain("");
      tell("");
      await Promise.resolve(action()).finally(showUndo);
    });
  };
  const undo = () =>
    inTurn(async () => {
      const begun = tools[inHand].begun?.();
      if (begun) await tools[inHand].clear?.();
      const label = begun ?? (await world.change("undo")).label;
      tell(label ? `Took back ${label}` : "There is nothing to take back");
    });

  fill("tools", ...buttons);
  takeUp(inHand);
  undoButton.addEventListener("click", undo);
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && baking.isRunning) attempt(() => baking.cancel());
    else if (isTyping(event)) return;
    else if (event.key === "Escape") inTurn(() => tools[inHand].clear?.());
    else if (event.key === "z" && (event.ctrlKey || event.metaKey)) {
      // The browser would take back what was last typed in a field, too.
      event.preventDefault();
      undo();
    }
  });
  world.listeners.push(async () => {
    showUndo();
    if (world.state.navmesh) await Promise.all(Object.values(tools).map((tool) => tool.update?.()));
  });

  return {
    click(ray, shift) {
      const [tool, point] = [tools[inHand], world.pick(ray)];
      inTurn(() => {
        if (!world.state.navmesh) throw new Error(world.state.problem ?? "There is no navmesh until a bake has ended.");
        if (!point) throw new Error("There is nothing there. Click on the level.");
        return tool.click({ point, ray, shift });
      });
    },
    grab: (point) => tools[inHand].grab?.(point),
  };
}
