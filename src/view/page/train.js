// Skips the rest of a generation, or of several, and tells how the last of them did.

import { fetchScene } from "./api.js";
import { figure, find, make } from "./dom.js";
import { focused, view } from "./state.js";

const LINES_KEPT = 8;

const log = find("#training", HTMLElement);
/** Presses take their turns, so that each counts. */
let turn = Promise.resolve();

/** @param {Scene} scene */
function report({ island, generation, kinds }) {
  const lines = kinds
    .filter(({ thinks }) => thinks)
    .map(
      ({ name, members, worst, mean, best }) =>
        `${name}: ` +
        (members ? `min ${figure(worst)}, mean ${figure(mean)}, max ${figure(best)}` : "died out"),
    );
  log.prepend(make("li", [`Island ${island}, generation ${generation}`, ...lines].join("\n")));
  while (log.children.length > LINES_KEPT) log.children[LINES_KEPT].remove();
  log.children[0].scrollIntoView({ block: "nearest" });
}

/** @type {(player: import("./player.js").Player, count: number) => Promise<void>} */
async function skip(player, count) {
  const { island, generation } = player.at,
    { signal } = player.requests;
  const last = Math.min(generation + count, view.run.end) - 1;
  try {
    const scene = await fetchScene(island, last, { signal, onProgress: (at) => player.noteProgress(at) });
    report(scene);
    player.seek(
      last + 1 < view.run.end ? { generation: last + 1, tick: 0 } : { generation: last, tick: scene.ticks },
    );
  } catch (error) {
    player.noteFailure(error, signal);
  }
}

export function train() {
  const player = focused(),
    count = Math.max(Math.round(find("#train-count", HTMLInputElement).valueAsNumber) || 1, 1);
  turn = turn.then(() => skip(player, count));
}
