// Bakes: asking for one, its progress, and keeping up with whatever else changes the server's state.

import { Refusal, ask } from "./api.js";
import { complain, fill, find } from "./dom.js";

/** @import { World } from "./world.js" */

const POLL_MILLISECONDS = 250;

export class Baking {
  #panel = find("progress", HTMLElement);
  #bar = find("progress-bar", HTMLProgressElement);
  #question = find("long-bake", HTMLDialogElement);

  /** @param {World} world */
  constructor(world) {
    this.world = world;
    find("cancel", HTMLButtonElement).addEventListener("click", () => this.cancel().catch(complain));
  }

  get isRunning() {
    return !this.#panel.hidden;
  }

  /**
   * Tells whether the page now shows the bake.
   * @param {string[][]} settings Each one's name and text.
   * @returns {Promise<boolean>}
   */
  async run(settings, anyway = false) {
    const { origin } = this.world.state;
    fill("error");
    try {
      await this.#show(await ask("bake", { settings, anyway }));
    } catch (error) {
      if (!(error instanceof Refusal && error.kind === "long_bake")) throw error;
      return (await this.#confirm(error.message)) && this.run(settings, true);
    }
    return this.world.state.origin !== origin;
  }

  async cancel() {
    await this.#show(await ask("cancel"));
  }

  /** Follows the server from now on. Another tab may be using it too. */
  async watch() {
    await this.#show(await ask("status"));
    setTimeout(() => this.watch().catch(complain), POLL_MILLISECONDS);
  }

  /** @param {{ revision: number, progress: number | null }} status */
  async #show({ revision, progress }) {
    if (revision > this.world.state.revision) await this.world.refresh();
    this.#panel.hidden = progress === null;
    this.#bar.value = progress ?? 0;
  }

  /** @param {string} warning */
  async #confirm(warning) {
    fill("long-bake-text", warning);
    this.#question.returnValue = "";
    this.#question.showModal();
    await new Promise((closed) => this.#question.addEventListener("close", closed, { once: true }));
    return this.#question.returnValue === "bake";
  }
}
