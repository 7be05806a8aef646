// The page's elements. Text goes in as text, never as markup.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function create(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Replaces what an element holds.
 * @param {string} id
 * @param {(Node | string)[]} children
 */
export function fill(id, ...children) {
  find(id, HTMLElement).replaceChildren(...children.filter((child) => child !== ""));
}

let running = 0;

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

/** @param {unknown} error */
export function complain(error) {
  fill("error", error instanceof Error ? error.message : String(error));
}

/** Whether a key is meant for a field. @param {KeyboardEvent} event */
export const isTyping = ({ target }) =>
  target instanceof Element && target.matches("input:not([type]), select, textarea, dialog *");

/** A length for a person. @param {number} value */
export const show = (value) => String(Number(value.toFixed(2)));

/** Waits for the next frame, and gives its time in milliseconds. @type {() => Promise<number>} */
export const nextFrame = () => new Promise(requestAnimationFrame);
