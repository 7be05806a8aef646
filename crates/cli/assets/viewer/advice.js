// The library's messages, with a button for each setting that they name.

import { create } from "./dom.js";

/** @typedef {{ name: string, value: string }} Advice The value is empty if none is suggested. */

/** The event that such a button sends to the document, with the advice as its detail. */
export const ADVICE = "advice";

/** @param {string} name A setting's. */
export const labelOf = (name) => name.replaceAll("-", " ");

/**
 * The server puts each setting between two marks.
 * @param {string} message
 * @returns {(Node | string)[]}
 */
export function withButtons(message) {
  return message.split(/[\ufdd0\ufdd1]/).map((piece, place) => {
    if (place % 2 === 0) return piece;
    const name = piece.split(" ")[0];
    const detail = { name, value: piece.slice(name.length + 1) };
    const onclick = () => document.dispatchEvent(new CustomEvent(ADVICE, { detail }));
    return create(
      "button",
      { type: "button", className: "advice", onclick },
      `${labelOf(name)} ${detail.value}`.trim(),
    );
  });
}
