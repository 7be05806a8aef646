// The mouse and touch: orbit, pan, zoom, click, and the coordinates under the cursor.

import { fill, find, latestOnly, show } from "./dom.js";
import { attempt } from "./notices.js";

/** @import { Hand } from "./toolbar.js" */
/** @import { Vector } from "./vector.js" */
/** @import { World } from "./world.js" */

/** A press that moves fewer pixels than this is a click. */
const CLICK_SLACK = 5;

/**
 * @param {World} world
 * @param {Hand} hand
 */
export function followPointer(world, hand) {
  const { canvas, camera } = world;
  /** @type {Map<number, PointerEvent>} */
  const pressed = new Map();
  let traveled = 0;
  /** Takes what the tool has grabbed to the pointer. @type {(() => Promise<unknown>) | undefined} */
  let carry;

  /** @param {MouseEvent} event */
  const rayOf = ({ clientX, clientY }) => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return camera.ray(((clientX - left) / width) * 2 - 1, 1 - ((clientY - top) / height) * 2);
  };
  /** @param {MouseEvent} event */
  const pick = (event) => world.pick(rayOf(event));

  /** @type {MouseEvent} */
  let latest;
  /** @param {PointerEvent} event */
  const grab = (event) => {
    const point = event.buttons === 1 && pressed.size === 0 && pick(event);
    const moveTo = point && hand.grab(point);
    if (!moveTo) return undefined;
    return latestOnly(async () => {
      const ground = world.pick(rayOf(latest), "obstacles");
      if (ground) await moveTo(ground);
    });
  };

  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    if (pressed.size === 0) traveled = 0;
    carry = grab(event);
    pressed.set(event.pointerId, event);
  });
  canvas.addEventListener("pointermove", (event) => {
    const before = pressed.get(event.pointerId);
    if (!before) return showCoordinates(world, pick(event));
    pressed.set(event.pointerId, event);
    traveled += gap(event, before);
    if (traveled < CLICK_SLACK) return;
    latest = event;
    if (carry) return void attempt(carry);
    drag(
      world,
      before,
      event,
      [...pressed.values()].find((other) => other !== event),
    );
  });
  canvas.addEventListener("click", (event) => {
    // The second click of a double-click does nothing.
    if (traveled < CLICK_SLACK && event.detail < 2) hand.click(rayOf(event), event.shiftKey);
  });
  canvas.addEventListener("pointerleave", () => showCoordinates(world, null));
  canvas.addEventListener("pointerup", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    camera.zoom(Math.exp(pixels / 600), pick(event) ?? camera.target);
    world.redraw();
  });

  find("look-all", HTMLButtonElement).addEventListener("click", () => {
    camera.resetAngle();
    world.frame();
  });
  find("look-down", HTMLButtonElement).addEventListener("click", () => {
    Object.assign(camera, { turn: 0, tilt: Math.PI / 2 });
    world.redraw();
  });
}

/** @type {(a: MouseEvent, b: MouseEvent) => number} */
const gap = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/**
 * @param {World} world
 * @param {PointerEvent} before
 * @param {PointerEvent} now
 * @param {PointerEvent | undefined} finger A second finger, if one is down.
 */
function drag(world, before, now, finger) {
  const { camera, canvas } = world;
  const [x, y] = [now.clientX - before.clientX, now.clientY - before.clientY].map(
    (pixels) => pixels / canvas.clientHeight,
  );
  if (finger) {
    camera.pan(x / 2, y / 2);
    camera.zoom((gap(before, finger) + 1) / (gap(now, finger) + 1), camera.target);
  } else if (now.buttons === 1 && !now.shiftKey) {
    camera.orbit(x, y);
  } else {
    camera.pan(x, y);
  }
  world.redraw();
}

/** @param {World} world @param {Vector | null} point */
function showCoordinates(world, point) {
  fill(
    "cursor",
    point
      ? world
          .toUser(point)
          .map((value, axis) => `${"XYZ"[axis]} ${show(value)}`)
          .join("   ")
      : "",
  );
}
