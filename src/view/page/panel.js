// The side panel's figures: the statistics, and the selected creature.

import { figure, find, make, setText, sketchOn } from "./dom.js";
import { drawNetwork } from "./network.js";
import { SmoothRenderer } from "./renderers.js";
import { view } from "./state.js";
import { emblemOf } from "./things.js";
import { tilesOf } from "./tiles.js";

const kindRows = find("#kinds", HTMLTableSectionElement);
const figures = find("#figures", HTMLElement);

/**
 * An island's kinds are those of every other.
 * @param {Scene} scene
 */
function addKindRows(scene) {
  for (const kind of scene.kinds) {
    const icon = make("canvas"),
      name = make("td", icon, kind.name),
      [shape, colour] = emblemOf(scene, kind);
    name.title = kind.name;
    kindRows.append(make("tr", name, ...Array.from({ length: 5 }, () => make("td"))));
    new SmoothRenderer(sketchOn(icon).context).mark(shape, 7, 7, kind.thinks ? 4.5 : 3, 0, colour);
  }
}

/** @param {number[]} values */
const sum = (values) => values.reduce((a, b) => a + b, 0);

/**
 * Over all the tiles that are shown.
 * @param {Frame} frame
 */
function showStatistics(frame) {
  const tiles = tilesOf(frame);
  if (!kindRows.rows.length) addKindRows(frame.scene);
  frame.scene.kinds.forEach(({ thinks }, k) => {
    const all = tiles.map(({ scene }) => scene.kinds[k]).filter(({ members }) => members),
      total = sum(all.map(({ members }) => members));
    const fitness = [
      Math.min(...all.map(({ worst }) => worst)),
      sum(all.map(({ mean, members }) => mean * (members / total))),
      Math.max(...all.map(({ best }) => best)),
    ].map((value) => (total ? figure(value) : "–"));
    const rest = thinks ? [sum(all.map(({ speciesCount }) => speciesCount)), ...fitness] : [];
    [sum(tiles.map(({ alive }) => alive[k])), ...rest].forEach((value, i) =>
      setText(kindRows.rows[k].cells[i + 1], `${value}`),
    );
  });
}

/** @param {Frame} frame */
function showCreature({ scene, creature, vitals }) {
  find("#creature", HTMLElement).hidden = !creature;
  if (!creature || !vitals) return;
  const kind = scene.kinds[creature.kind],
    member = creature.slot - kind.first;
  setText(find("#creature-name", HTMLElement), `${kind.name} ${creature.id}, ${vitals.fate}`);
  const texts = Object.entries({
    Energy: figure(vitals.energy),
    ...(vitals.health === undefined ? {} : { Health: figure(vitals.health) }),
    Age: vitals.age,
    Meals: vitals.meals,
    Fitness: figure(kind.fitness[member]),
    Species: kind.species[member],
    Nodes: creature.nodes,
    Links: creature.links,
    Birth: creature.birth,
    Born: creature.born,
    "Bred on": `island ${creature.origin}`,
  })
    .concat(creature.traits.map(({ name, value }) => [name, Number.isInteger(value) ? value : figure(value)]))
    .flat();
  if (figures.children.length !== texts.length)
    figures.replaceChildren(...texts.map((_, i) => make(i % 2 ? "dd" : "dt")));
  texts.forEach((text, i) => setText(figures.children[i], `${text}`));
  drawNetwork(find("#network", HTMLCanvasElement), scene, creature, vitals.values);
}

/** @type {Frame | null} */
let shown = null;

/** @param {Frame | null} frame */
export function updatePanel(frame) {
  const { name, seed, state, recorded, first, end } = view.run;
  const extent = {
    config: "evolving as you watch",
    running: `running, at generation ${end}; ${recorded - first} recorded`,
    ended: `${end - first} generations`,
  }[state];
  setText(find("#run", HTMLElement), `${name} · seed ${seed} · ${extent}`);
  const pace = view.paused ? "paused" : view.fastForward ? "[FF]" : `${view.fps} fps`;
  setText(find("#pace", HTMLElement), `×${view.speed} · ${pace}`);
  if (!frame || frame === shown) return;
  shown = frame;
  showStatistics(frame);
  showCreature(frame);
}
