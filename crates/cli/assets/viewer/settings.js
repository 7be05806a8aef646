// The form with the settings, and the buttons that bake and take the result away.

import { ADVICE, labelOf } from "./advice.js";
import { call } from "./api.js";
import { create, fill, find } from "./dom.js";
import { Draft, OTHERS } from "./draft.js";
import { attempt, tell } from "./notices.js";

/** @import { Advice } from "./advice.js" */
/** @import { Setting } from "./api.js" */
/** @import { Baking } from "./baking.js" */
/** @import { World } from "./world.js" */

const FRAMES = ["y-up", "z-up", "unreal", "unreal-nav", "unity", "mangos", "ffxi"];
/** @type {Record<string, string[] | undefined>} */
const CHOICES = {
  partition: ["watershed", "monotone", "layers"],
  frame: FRAMES,
};
const OPEN_AT_FIRST = ["Agent", "Mesh"];

/** @param {World} world @param {Baking} baking */
export function offerSettings(world, baking) {
  const form = find("settings", HTMLFormElement);
  const preset = find("preset", HTMLSelectElement);
  const draft = new Draft();
  buildFields(world.state.settings, world.state.hasLevel);
  preset.append(...Object.keys(world.state.presets).map((name) => new Option(name)));
  preset.disabled = find("bake", HTMLButtonElement).disabled = !world.state.hasLevel;

  /** @param {EventTarget | null} [typedIn] */
  const showDraft = (typedIn) => {
    for (const input of controls(form).filter((input) => input !== typedIn)) {
      if (input.type === "checkbox") input.checked = draft.get(input.name) === "true";
      else if (input.value !== draft.get(input.name)) input.value = draft.get(input.name);
    }
    find("unbaked", HTMLElement).hidden = !draft.isAhead;
  };
  world.listeners.push(() => {
    draft.agent = world.state.agent.name;
    draft.follow(world.state.settings, world.state.given);
    showDraft();
  });
  for (const input of controls(form)) {
    input.addEventListener("input", () => {
      draft.set(input.name, input.type === "checkbox" ? String(input.checked) : input.value);
      showDraft(input);
    });
  }
  /** @param {string} name */
  const fillIn = (name) => Object.entries(world.state.presets[name]).forEach(([name, text]) => draft.set(name, text));
  preset.addEventListener("change", () => {
    fillIn(preset.value);
    preset.value = "";
    showDraft();
  });
  document.addEventListener(ADVICE, (event) => {
    const { name, value } = /** @type {CustomEvent<Advice>} */ (event).detail;
    const field = controls(form).find((input) => input.name === (draft.has(name) ? name : OTHERS));
    if (name === "preset") fillIn(value);
    else if (field?.type === "checkbox") draft.set(name, value || String(!field.checked));
    else if (!value || value.includes("RADIUS")) return reveal(field);
    else if (draft.has(name)) draft.set(name, value);
    else draft.set(OTHERS, `${draft.get(OTHERS)}\n${name} ${value}`.trim());
    showDraft();
    form.requestSubmit();
  });
  offerKinds(world, (isExact) => {
    draft.set("like-recast", String(!isExact));
    draft.set("exact-radius", "");
    form.requestSubmit();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const sent = draft.texts;
    attempt(async () => {
      if (await baking.run(draft.settings)) draft.settle(sent);
      showDraft();
    });
  });
  offerChoices(world);
  offerResult(world);
}

/** @param {HTMLElement | undefined} field */
function reveal(field) {
  field?.closest("details")?.setAttribute("open", "");
  field?.focus();
}

/** The switch between the two bakes. @param {World} world @param {(isExact: boolean) => void} bake */
function offerKinds(world, bake) {
  for (const isExact of [true, false]) {
    const button = find(isExact ? "exact" : "recast", HTMLButtonElement);
    button.addEventListener("click", () => bake(isExact));
    world.listeners.push(() => {
      const { settings, hasLevel } = world.state;
      const isOn = settings.some(({ name, value }) => name === "exact-radius" && value === String(isExact));
      Object.assign(button, { disabled: !hasLevel, ariaPressed: String(hasLevel && isOn) });
    });
  }
}

/** The agent, and the frame of another program's navmesh. These need no bake. @param {World} world */
function offerChoices(world) {
  /** @type {(id: string, names: string[], chosen: string | undefined) => void} */
  const list = (id, names, chosen) => {
    fill(id, ...names.map((name) => new Option(name, name, false, name === chosen)));
    find(`${id}-row`, HTMLElement).hidden = names.length < 2;
  };
  world.listeners.push(() => {
    const { agents, agent, navmesh, settings } = world.state;
    list("agent", navmesh ? agents : [], agent.name);
    list("frame", navmesh?.isForeign ? FRAMES : [], settings.find(({ name }) => name === "frame")?.value);
  });
  for (const select of ["agent", "frame"].map((id) => find(id, HTMLSelectElement))) {
    select.addEventListener("change", () => {
      world.canvas.focus({ preventScroll: true });
      attempt(() => world.change(select.id, { name: select.value }));
    });
  }
}

/** @param {World} world */
function offerResult(world) {
  const [copy, download] = ["copy", "download"].map((id) => find(id, HTMLButtonElement));
  world.listeners.push(() => {
    const { command, hasLevel, navmesh } = world.state;
    fill("command", command ?? (hasLevel ? "" : "To bake, name the level's file too."));
    copy.disabled = !command;
    download.disabled = !navmesh;
  });
  // Another tab may have changed something a moment ago.
  copy.addEventListener("click", () =>
    attempt(async () => {
      await world.refresh();
      await navigator.clipboard.writeText(world.state.command ?? "");
      tell("Copied the command line");
    }),
  );
  download.addEventListener("click", () => attempt(() => world.refresh().then(() => save(world.state.download))));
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
    return create("label", { className: "field", title: setting.help ?? "" }, labelOf(setting.name), input);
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
