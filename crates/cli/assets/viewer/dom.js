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

/**
 * Work for events that come faster than it is done: while it runs, all new calls become one more run.
 * @param {() => Promise<unknown>} work
 * @returns {() => Promise<unknown>}
 */
export function latestOnly(work) {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  let isWaiting = false;
  const start = () => {
    isWaiting = false;
    return work();
  };
  return () => {
    if (!isWaiting) last = last.then(start, start);
    isWaiting = true;
    return last;
  };
}

/** Whether a key is meant for a field. @param {KeyboardEvent} event */
export const isTyping = ({ target }) =>
  target instanceof Element && target.matches("input:not([type]), select, textarea, dialog *");

/** A length for a person. @param {number} value */
export const show = (value) => String(Number(value.toFixed(2)));

/** Waits for the next frame, and gives its time in milliseconds. @type {() => Promise<number>} */
export const nextFrame = () => new Promise(requestAnimationFrame);
