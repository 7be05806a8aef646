// Bakes: asking for one, its progress, and keeping up with whatever else changes the server's state.

import { withButtons } from "./advice.js";
import { Refusal, Unreachable, ask } from "./api.js";
import { create, fill, find } from "./dom.js";
import { complain, tell } from "./notices.js";

/** @import { Simulation } from "./simulation.js" */
/** @import { World } from "./world.js" */

const POLL_MILLISECONDS = 250;

export class Baking {
  #panel = find("progress", HTMLElement);
  #bar = find("progress-bar", HTMLProgressElement);
  #question = find("long-bake", HTMLDialogElement);
  #lost = find("lost", HTMLDialogElement);
  #warnings = "";
  #request = new AbortController();

  /** @param {World} world @param {Simulation} simulation */
  constructor(world, simulation) {
    this.world = world;
    this.simulation = simulation;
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
    // An earlier bake would hold a connection until it has noticed that it is overtaken.
    this.#request.abort();
    const { signal } = (this.#request = new AbortController());
    complain("");
    tell("");
    try {
      await this.#show(await ask("bake", { settings, anyway }, signal));
    } catch (error) {
      if (signal.aborted) return false;
      if (!(error instanceof Refusal)) throw error;
      if (error.kind === "long_bake") return (await this.#confirm(error.message)) && this.run(settings, true);
      await this.#show(await ask("status"));
      complain(this.world.state.navmesh ? `The bake failed, and the last navmesh stays: ${error.message}` : error);
    }
    return this.world.state.origin !== origin;
  }

  async cancel() {
    await this.#show(await ask("cancel"));
    this.#request.abort();
  }

  /** Follows the server from now on. Another tab may be using it too, and it may stop. */
  async watch() {
    try {
      await this.#show(await ask("status"));
      this.#lost.close();
    } catch (error) {
      if (!(error instanceof Unreachable)) complain(error);
      else {
        fill("lost", error.message);
        this.#lost.showModal();
      }
    }
    setTimeout(() => this.watch(), POLL_MILLISECONDS);
  }

  /** @param {{ revision: number, isCrowdMoving: boolean, progress: number | null, warnings: string[] | null }} status */
  async #show({ revision, isCrowdMoving, progress, warnings }) {
    if (revision > this.world.state.revision) await this.world.refresh();
    if (isCrowdMoving) this.simulation.wake();
    this.#panel.hidden = progress === null;
    this.#bar.value = progress ?? 0;
    // A button that was replaced while it is pressed would miss the click.
    if (String(warnings) === this.#warnings) return;
    this.#warnings = String(warnings);
    fill("early-warnings", ...(warnings ?? []).map((text) => create("li", {}, ...withButtons(text))));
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
