// A moment as the part of an address after #.

import { aim } from "./camera.js";
import { Pane, setPanes } from "./pane.js";
import { view } from "./state.js";

const OVERLAYS = /** @type {const} */ (["grid", "vision", "sensors", "bodies"]);
const SUFFIXES = ["", "2"];

export function linkToNow() {
  const parts = new URLSearchParams();
  view.panes.forEach(({ player: { at, chosen } }, i) => {
    for (const [name, value] of Object.entries(chosen < 0 ? at : { ...at, id: chosen }))
      parts.set(name + SUFFIXES[i], `${value}`);
  });
  for (const [name, value] of Object.entries(view.camera)) parts.set(name, `${value}`);
  for (const name of OVERLAYS) if (view[name]) parts.set(name, "1");
  if (view.run.columns && view.whole !== null) parts.set("whole", `${Number(view.whole)}`);
  return `${location.origin}${location.pathname}#${parts}`;
}

/** Sets the page up from its address. One that names a tick opens paused. Returns a complaint, or "". */
export function openLink() {
  const parts = new URLSearchParams(location.hash.slice(1));
  /** @type {(name: string, usual: number) => number} */
  const number = (name, usual) => {
    const value = parseFloat(parts.get(name) || "");
    return Number.isFinite(value) ? value : usual;
  };
  Object.assign(view, { paused: parts.has("tick"), fastForward: false });
  view.whole = parts.has("whole") ? parts.get("whole") === "1" : null;
  for (const name of OVERLAYS) view[name] = parts.has(name);
  aim(number("x", 0.5), number("y", 0.5), number("zoom", 1));
  const suffixes = parts.has("generation2") ? SUFFIXES : [""];
  const moments = suffixes.map((suffix) => ({
    island: number(`island${suffix}`, 0),
    generation: number(`generation${suffix}`, view.run.first),
    tick: number(`tick${suffix}`, 0),
  }));
  setPanes(moments.map((moment, i) => new Pane(moment, number(`id${suffixes[i]}`, -1))));
  const lacking = moments.find(({ island, generation }, i) => {
    const { at } = view.panes[i].player;
    return at.island !== island || at.generation !== generation;
  });
  return lacking
    ? `This run has no generation ${lacking.generation} of island ${lacking.island}, so the nearest is shown.`
    : "";
}
