// The settings as the form has them, which may be ahead of the last bake.

/** @import { Setting } from "./api.js" */

/** The name of the text with the settings that can be repeated, one on each line. */
export const OTHERS = "others";

/** The fields that a named agent has its own of, in the order of the numbers on its line. */
const PER_AGENT = {
  agent: ["agent-radius", "agent-height", "agent-climb"],
  "agent-jumps": ["jump-down", "jump-up", "jump-across"],
};

export class Draft {
  /** The agent that the fields are about. */
  agent = "";
  /** @type {Map<string, string>} */
  #texts = new Map();
  /** Those of the last bake. @type {Map<string, string>} */
  #baked = new Map();

  /** The settings that were chosen for that. @type {string[]} */
  #given = [];
  /** Those that have been set since, perhaps to the same text. @type {Set<string>} */
  #touched = new Set();

  /**
   * Takes a bake's settings, except where the user has typed something else.
   * @param {Setting[]} settings @param {string[]} given
   */
  follow(settings, given) {
    this.#given = given;
    const others = settings.filter(({ group }) => !group).map(({ name, value }) => `${name} ${value}`);
    const own = settings.filter(({ group }) => group);
    const before = this.#baked;
    this.#baked = new Map(own.map(({ name, value }) => [name, value])).set(OTHERS, others.join("\n"));
    this.settle(before);
  }

  /** Gives the last bake's text to each setting that still has the text given here. @param {Map<string, string>} texts */
  settle(texts) {
    for (const [name, text] of this.#baked) {
      if (this.#texts.get(name) !== texts.get(name)) continue;
      this.#texts.set(name, text);
      this.#touched.delete(name);
    }
  }

  get texts() {
    return new Map(this.#texts);
  }

  get isAhead() {
    return [...this.#baked].some(([name, text]) => this.#texts.get(name) !== text);
  }

  /** The name and text of each setting that the user has chosen. One that is emptied goes back to its default. */
  get settings() {
    const isChosen = (/** @type {string} */ name) => this.#touched.has(name) || this.#given.includes(name);
    return [...[...this.#texts].filter(([name, text]) => name !== OTHERS && text && isChosen(name)), ...this.#lines];
  }

  /** Whether a setting has a field of its own. @param {string} name */
  has(name) {
    return this.#texts.has(name);
  }

  /** @param {string} name */
  get(name) {
    const [flag, names] = lineOf(name);
    return this.#numbers(flag)?.[names.indexOf(name)] ?? this.#texts.get(name) ?? "";
  }

  /** @param {string} name @param {string} typed */
  set(name, typed) {
    // 1,500 could be either, and is left for the server to refuse.
    const text = name === OTHERS ? typed : typed.trim().replace(/^(\d*),(?!\d{3}$)(\d*)$/, "$1.$2");
    const [flag, names] = lineOf(name);
    if (!flag || !this.#numbers("agent")) {
      this.#touched.add(name);
      return void this.#texts.set(name, text);
    }
    // On the agent's line these would part one number from the next.
    const number = text.replace(/[,=]/g, ";");
    const own = [flag, `${this.agent}=${names.map((other) => (other === name ? number : this.get(other)))}`];
    const lines = this.#lines;
    const place = lines.findIndex((line) => this.#isOwn(line, flag));
    lines[place < 0 ? lines.length : place] = own;
    this.#texts.set(OTHERS, lines.map((line) => line.join(" ")).join("\n"));
  }

  get #lines() {
    const found = (this.#texts.get(OTHERS) ?? "").matchAll(/^[ \t]*(?:--)?(\S+)[ \t]*(.*)$/gm);
    return [...found].map(([, flag, text]) => [flag, text || "true"]);
  }

  /** @param {string[]} line @param {string} flag */
  #isOwn([name, text], flag) {
    return name === flag && text.slice(0, text.lastIndexOf("=")).trim() === this.agent;
  }

  /** The numbers on the agent's own line, if it has one. @param {string} flag */
  #numbers(flag) {
    const text = this.#lines.find((line) => this.#isOwn(line, flag))?.[1];
    return text?.slice(text.lastIndexOf("=") + 1).split(",");
  }
}

/** @type {(name: string) => [string, string[]]} */
const lineOf = (name) => Object.entries(PER_AGENT).find(([, names]) => names.includes(name)) ?? ["", []];
