// One table of controls, which makes the buttons, the keys and the help.

import { stopServer } from "./api.js";
import { aim } from "./camera.js";
import { find, make, showTrouble } from "./dom.js";
import { linkToNow } from "./link.js";
import { Pane, setPanes } from "./pane.js";
import { focused, MOST_SPEED, view } from "./state.js";
import { train } from "./train.js";

/**
 * @typedef {object} Control
 * @property {string} id
 * @property {string} label Of its button; empty for none.
 * @property {string[]} keys The help shows the first.
 * @property {string} help
 * @property {() => void} act
 * @property {() => boolean} [isOn]
 */

/** @param {string} name */
const dialog = (name) => find(`#${name}-dialog`, HTMLDialogElement);
const players = () => view.panes.map(({ player }) => player);

/** @param {"paused" | "fastForward" | "grid" | "vision" | "sensors" | "bodies"} name */
const toggles = (name) => ({ act: () => void (view[name] = !view[name]), isOn: () => view[name] });

function step() {
  Object.assign(view, { paused: true, fastForward: false });
  for (const player of players()) player.step();
}

function slowDown() {
  if (view.speed === 1) return;
  view.speed /= 2;
  for (const player of players()) player.slowDown();
}

/** The first generation goes beside the one shown or, if that is the first, beside the last recorded. */
function compare() {
  const { first, recorded } = view.run,
    { at } = focused(),
    pane = view.panes[view.focus];
  if (view.panes.length > 1) return setPanes([pane]);
  pane.player.seek({
    generation: at.generation > first ? at.generation : Math.max(recorded - 1, first + 1),
    tick: 0,
  });
  setPanes([new Pane({ island: at.island, generation: first, tick: 0 }, -1), pane]);
}

function showLink() {
  const text = find("#link-text", HTMLInputElement);
  text.value = linkToNow();
  history.replaceState(null, "", text.value);
  dialog("link").showModal();
  text.select();
}

function escape() {
  if (focused().chosen >= 0) focused().choose(-1);
  else dialog("quit").showModal();
}

/** @param {number} by */
const turnGeneration = (by) => () => focused().seek({ generation: focused().at.generation + by, tick: 0 });

/** @type {Control[]} */
export const CONTROLS = [
  { id: "pause", label: "Pause", keys: ["Space"], help: "Pause, or play on", ...toggles("paused") },
  { id: "step", label: "Step", keys: ["N"], help: "Pause, and play one tick", act: step },
  {
    id: "restart",
    label: "Restart",
    keys: ["R"],
    help: "Start this generation again",
    act: () => players().forEach((player) => player.seek({ tick: 0 })),
  },
  { id: "slower", label: "−", keys: ["-", "_"], help: "Halve the speed", act: slowDown },
  {
    id: "faster",
    label: "+",
    keys: ["+", "="],
    help: `Double the speed, up to ${MOST_SPEED} ticks a frame`,
    act: () => void (view.speed = Math.min(2 * view.speed, MOST_SPEED)),
  },
  {
    id: "fast-forward",
    label: "Fast-forward",
    keys: ["H"],
    help: "Race through the generations without drawing them",
    act: () => Object.assign(view, { fastForward: !view.fastForward, paused: false }),
    isOn: () => view.fastForward,
  },
  {
    id: "train",
    label: "Train",
    keys: ["T"],
    help: "Skip ahead, and show min, mean and max fitness",
    act: train,
  },
  { id: "earlier", label: "", keys: ["["], help: "The generation before", act: turnGeneration(-1) },
  { id: "later", label: "", keys: ["]"], help: "The generation after", act: turnGeneration(1) },
  {
    id: "grid",
    label: "Grid",
    keys: ["G"],
    help: "A grid of cells as wide as the longest sight",
    ...toggles("grid"),
  },
  {
    id: "vision",
    label: "Vision",
    keys: ["V"],
    help: "The range of sight of all, or of the selected creature",
    ...toggles("vision"),
  },
  {
    id: "sensors",
    label: "Sensors",
    keys: ["S"],
    help: "What the selected creature senses",
    ...toggles("sensors"),
  },
  {
    id: "bodies",
    label: "",
    keys: ["B"],
    help: "Colour by the traits red, green and blue, where there are any",
    ...toggles("bodies"),
  },
  {
    id: "whole",
    label: "",
    keys: ["W"],
    help: "The whole of a landscape, or one island of it",
    act: () => {
      view.whole = !view.whole;
      for (const player of players()) player.seek({});
    },
  },
  { id: "fit", label: "Fit", keys: ["F"], help: "Show the whole world", act: () => aim(0.5, 0.5, 1) },
  {
    id: "compare",
    label: "Compare",
    keys: ["C"],
    help: "An early and a late generation, side by side",
    act: compare,
    isOn: () => view.panes.length > 1,
  },
  { id: "link", label: "Link", keys: ["L"], help: "A link that reopens this moment", act: showLink },
  { id: "help", label: "?", keys: ["?"], help: "This help", act: () => dialog("help").showModal() },
  {
    id: "escape",
    label: "",
    keys: ["Escape"],
    help: "Drop the selection; with none, stop the viewer",
    act: escape,
  },
];

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { target, key } = event,
    name = key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key;
  const control = CONTROLS.find(({ keys }) => keys.includes(name));
  if (target instanceof HTMLInputElement && target.type === "number") {
    if (key === "Enter" || key === "Escape") target.blur();
    if (!control || key === "Escape" || /[-+]/.test(key)) return;
  }
  // AltGr, which some keyboards need for brackets, counts as Ctrl and Alt together.
  if (!control || event.metaKey || event.ctrlKey !== event.altKey || view.stopped) return;
  if (document.querySelector("dialog[open]")) return;
  if (name === "Space" && target instanceof HTMLButtonElement) return;
  event.preventDefault();
  control.act();
}

async function quit() {
  view.stopped = true;
  for (const player of players()) player.requests.abort();
  for (const input of document.querySelectorAll("button, input, canvas")) input.setAttribute("inert", "");
  await stopServer().catch(() => {}); // if it has gone already, so much the better
  showTrouble("The viewer has stopped. This page can be closed.");
}

export function setUpControls() {
  for (const { id, label, keys, help, act } of CONTROLS) {
    find("#keys", HTMLElement).append(make("tr", make("td", keys[0]), make("td", help)));
    if (!label) continue;
    const button = Object.assign(make("button", label), { id, title: `${help} (${keys[0]})` });
    button.addEventListener("click", act);
    // A clicked button takes no focus, or Space would press it again.
    button.addEventListener("mousedown", (event) => event.preventDefault());
    find("#buttons", HTMLElement).append(button);
  }
  document.addEventListener("keydown", onKey);
  find("#quit", HTMLElement).addEventListener("click", quit);
}

export function updateControls() {
  for (const { id, label, isOn } of CONTROLS) {
    const button = isOn && label && find(`#${id}`, HTMLElement);
    if (button && button.getAttribute("aria-pressed") !== `${isOn()}`)
      button.setAttribute("aria-pressed", `${isOn()}`);
  }
}
