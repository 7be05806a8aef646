// What the page says for a while: that it is busy, that something failed, or that something was done.

import { withButtons } from "./advice.js";
import { Unreachable } from "./api.js";
import { fill, find } from "./dom.js";

const STATUS_MILLISECONDS = 6000;

let running = 0;
let statusTimer = 0;

/**
 * Runs something that the user asked for: the page is busy meanwhile, and a failure is shown.
 * @param {() => Promise<unknown>} action
 */
export async function attempt(action) {
  running += 1;
  document.body.ariaBusy = "true";
  try {
    await action();
  } catch (error) {
    complain(error);
  } finally {
    running -= 1;
    document.body.ariaBusy = String(running > 0);
  }
}

/** Shows an error until it is closed or another takes its place. An empty one closes it. @param {unknown} error */
export function complain(error) {
  // That has a box of its own.
  if (error instanceof Unreachable) return;
  const message = error instanceof Error ? error.message : String(error);
  fill("error", ...withButtons(message));
  find("error-box", HTMLElement).hidden = message === "";
}

/** Says what has just been done. @param {string} text */
export function tell(text) {
  fill("status", text);
  clearTimeout(statusTimer);
  statusTimer = window.setTimeout(() => fill("status"), STATUS_MILLISECONDS);
}
