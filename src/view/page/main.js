// Starts the page, and keeps its time.

import { fetchRun } from "./api.js";
import { setUpControls, updateControls } from "./controls.js";
import { messageOf, showTrouble } from "./dom.js";
import { openLink } from "./link.js";
import { updateOverview } from "./overview.js";
import { updatePanel } from "./panel.js";
import { focused, view } from "./state.js";

/** Milliseconds between asking how far a run has got. */
const POLL = 1000;

/** When the next frame is due, and when those of the last second were drawn. */
let due = 0;
/** @type {number[]} */
let drawnAt = [];

/** @param {number} now In milliseconds. */
function play(now) {
  const period = 1000 / view.run.fps,
    players = view.panes.map(({ player }) => player);
  if (view.fastForward) {
    for (const player of players) player.race(now);
    const isOver = players.every(({ at, failure }) => failure || at.generation >= view.run.end - 1);
    if (isOver && view.run.state !== "running") view.fastForward = false;
  } else if (now >= due) {
    due = Math.max(due + period, now); // a late frame is not made up for
    for (const player of players) player.advance();
  }
}

/** @param {number} now */
function onAnimationFrame(now) {
  if (view.stopped) return;
  if (!view.paused) play(now);
  if (view.panes.map((pane) => pane.update())[view.focus]) drawnAt.push(now);
  drawnAt = drawnAt.filter((time) => time > now - 1000);
  view.fps = drawnAt.length;
  const { frame } = focused();
  updateControls();
  updatePanel(frame);
  if (frame) updateOverview(frame.scene);
  requestAnimationFrame(onAnimationFrame);
}

/**
 * Asks how far the run has got. It also notices a lost tunnel, and resumes when the tunnel is back.
 * @param {boolean} wasLost
 */
async function poll(wasLost) {
  if (view.stopped) return;
  let isLost = false;
  try {
    Object.assign(view, { run: await fetchRun() });
    if (wasLost) showTrouble("");
    if (wasLost) for (const { player } of view.panes) player.seek({});
  } catch (error) {
    isLost = true;
    if (!view.stopped) showTrouble(messageOf(error));
  }
  setTimeout(poll, POLL, isLost);
}

/** @param {Run} run */
function start(run) {
  view.run = run;
  document.title = `${run.name} · Skerry`;
  showTrouble(openLink());
  addEventListener("hashchange", () => showTrouble(openLink()));
  setUpControls();
  requestAnimationFrame(onAnimationFrame);
  setTimeout(poll, POLL, false);
}

fetchRun().then(start, (error) => showTrouble(messageOf(error)));
