// The form with the settings, and the buttons that bake and take the result away.

import { call, fetchState } from "./api.js";
import { attempt, create, fill, find } from "./dom.js";

/** @import { Setting } from "./api.js" */
/** @import { World } from "./world.js" */

/** @type {Record<string, string[] | undefined>} */
const CHOICES = {
  partition: ["watershed", "monotone", "layers"],
  frame: ["y-up", "z-up", "unreal", "unreal-nav", "mangos"],
};
const OPEN_AT_FIRST = ["Agent", "Mesh"];
/** The name of the box for settings that can be repeated. */
const OTHERS = "others";

/** @param {World} world */
export function offerSettings(world) {
  const form = find("settings", HTMLFormElement);
  const [bake, copy, download] = ["bake", "copy", "download"].map((id) => find(id, HTMLButtonElement));
  const agent = find("agent", HTMLSelectElement);
  buildFields(world.state.settings, world.state.hasLevel);

  world.listeners.push((change) => {
    const { state } = world;
    if (change === "all") showValues(form, state.settings);
    fill("command", state.command ?? "To bake, name the level's file too.");
    fill("agent", ...state.agents.map((name) => new Option(name, name, false, name === state.agent.name)));
    find("agent-row", HTMLElement).hidden = state.agents.length < 2;
    bake.disabled = copy.disabled = !state.hasLevel;
    agent.disabled = download.disabled = !state.navmesh;
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    Object.assign(bake, { disabled: true, textContent: "Baking…" });
    await attempt(async () => world.update(await fetchState("bake", { settings: readValues(form) }), "all"));
    Object.assign(bake, { disabled: false, textContent: "Bake" });
  });
  agent.addEventListener("change", () =>
    attempt(async () => world.update(await fetchState("agent", { name: agent.value }), "all")),
  );
  copy.addEventListener("click", () =>
    attempt(async () => {
      await navigator.clipboard.writeText(world.state.command ?? "");
      fill("answer", "Copied the command line");
    }),
  );
  download.addEventListener("click", () => attempt(() => save(world.state.download)));
}

/** @param {string} name */
async function save(name) {
  const href = URL.createObjectURL(await (await call("navmesh")).blob());
  create("a", { href, download: name }).click();
  // Some browsers read the file only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Setting[]} settings @param {boolean} editable */
function buildFields(settings, editable) {
  /** @type {(title: string, children: Node[]) => HTMLElement} */
  const section = (title, children) =>
    create("details", { open: OPEN_AT_FIRST.includes(title) }, create("summary", {}, title), ...children);
  /** @param {Setting} setting */
  const field = (setting) => {
    const input = Object.assign(control(setting), { name: setting.name, disabled: !editable });
    return create("label", { className: "field", title: setting.help ?? "" }, setting.name.replaceAll("-", " "), input);
  };
  const groups = new Set([...OPEN_AT_FIRST, ...settings.flatMap(({ group }) => group ?? [])]);
  const sections = [...groups].map((title) =>
    section(title, settings.filter(({ group }) => group === title).map(field)),
  );
  const placeholder = "agent rat=0.3,0.5,0.4\narea water=1\nexclude sky*";
  const others = create("textarea", {
    name: OTHERS,
    rows: 4,
    placeholder,
    disabled: !editable,
    spellcheck: false,
    ariaLabel: "More flags",
  });
  fill("fields", ...sections, section("More flags, one a line", [others]));
}

/** @param {Setting} setting */
function control({ name, value }) {
  const choices = CHOICES[name];
  if (choices) return create("select", {}, ...choices.map((choice) => new Option(choice)));
  return create("input", value === "true" || value === "false" ? { type: "checkbox" } : { autocomplete: "off" });
}

/** @type {(form: HTMLFormElement) => HTMLInputElement[]} */
const controls = (form) => [.../** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[name]"))];

/** @param {HTMLFormElement} form @param {Setting[]} settings */
function showValues(form, settings) {
  const others = settings.filter(({ group }) => !group).map(({ name, value }) => `${name} ${value}`);
  const values = new Map(settings.map(({ name, value }) => [name, value])).set(OTHERS, others.join("\n"));
  for (const input of controls(form)) {
    if (input.type === "checkbox") input.checked = values.get(input.name) === "true";
    else input.value = values.get(input.name) ?? "";
  }
}

/** Each setting's name and text. @param {HTMLFormElement} form */
function readValues(form) {
  return controls(form).flatMap(({ name, type, checked, value }) => {
    if (name !== OTHERS) return [[name, type === "checkbox" ? String(checked) : value]];
    return [...value.matchAll(/^[ \t]*(?:--)?(\S+)[ \t]*(.*)$/gm)].map(([, flag, text]) => [flag, text || "true"]);
  });
}
