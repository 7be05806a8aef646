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

  /** Takes a bake's settings, except where the user has typed something else. @param {Setting[]} settings */
  follow(settings) {
    const others = settings.filter(({ group }) => !group).map(({ name, value }) => `${name} ${value}`);
    const own = settings.filter(({ group }) => group);
    const before = this.#baked;
    this.#baked = new Map(own.map(({ name, value }) => [name, value])).set(OTHERS, others.join("\n"));
    this.settle(before);
  }

  /** Gives the last bake's text to each setting that still has the text given here. @param {Map<string, string>} texts */
  settle(texts) {
    for (const [name, text] of this.#baked) {
      if (this.#texts.get(name) === texts.get(name)) this.#texts.set(name, text);
    }
  }

  get texts() {
    return new Map(this.#texts);
  }

  get isAhead() {
    return [...this.#baked].some(([name, text]) => this.#texts.get(name) !== text);
  }

  /** Each setting's name and text. */
  get settings() {
    return [...[...this.#texts].filter(([name]) => name !== OTHERS), ...this.#lines];
  }

  /** @param {string} name */
  get(name) {
    const [flag, names] = lineOf(name);
    return this.#numbers(flag)?.[names.indexOf(name)] ?? this.#texts.get(name) ?? "";
  }

  /** @param {string} name @param {string} text */
  set(name, text) {
    const [flag, names] = lineOf(name);
    if (!flag || !this.#numbers("agent")) return void this.#texts.set(name, text);
    const own = [flag, `${this.agent}=${names.map((other) => (other === name ? text : this.get(other)))}`];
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
