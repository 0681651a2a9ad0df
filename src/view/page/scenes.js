// Fetches a generation of one island or, where a landscape is shown whole, of all its tiles.

import { fetchFrames, fetchScene } from "./api.js";
import { clamp, view } from "./state.js";

/** @typedef {import("./api.js").Care} Care */

const FRAMES_PER_REQUEST = 30;
const SLOTS_PER_REQUEST = 2e6;
/** A larger landscape is shown whole only on request. */
const MOST_SLOTS_WHOLE = 1e6;

/**
 * The island's own scene comes first. Scenes that are among `held` are not asked for again.
 * @type {(island: number, generation: number, held: Scene[], care: Care) => Promise<Scene[]>}
 */
export async function fetchScenes(island, generation, held, care) {
  const { islands, columns } = view.run,
    known = new Map(held.map((scene) => [scene.island, scene]));
  const scenes = [known.get(island) || (await fetchScene(island, generation, care))];
  if (view.whole === null)
    Object.assign(view, { whole: columns > 0 && islands * scenes[0].slots <= MOST_SLOTS_WHOLE });
  for (let other = 0; columns && view.whole && other < islands; other++)
    if (other !== island) scenes.push(known.get(other) || (await fetchScene(other, generation, care)));
  return scenes;
}

/**
 * The first scene's frames from `tick` on, each with the others'.
 * @param {Scene[]} scenes
 * @param {{tick: number, stride: number, slot: number, isOne: boolean}} wish `slot` is selected, or -1.
 * @param {Care} care
 */
export async function fetchFramesOfAll([own, ...others], { tick, stride, slot, isOne }, care) {
  const most = clamp(Math.floor(SLOTS_PER_REQUEST / own.slots / (1 + others.length)), 1, FRAMES_PER_REQUEST);
  const query = { tick: Math.min(tick, own.ticks), count: isOne ? 1 : most, stride };
  const frames = await fetchFrames(own, slot < 0 ? query : { ...query, slot }, care);
  /** @param {Scene} scene */
  async function match(scene) {
    /** @type {Frame[]} */
    const matching = [];
    while (matching.length < frames.length) {
      const next = { tick: frames[matching.length].tick, count: frames.length - matching.length, stride };
      matching.push(...(await fetchFrames(scene, next, care)));
    }
    return matching;
  }
  const matched = await Promise.all(others.map(match));
  return frames.map((frame, i) => ({ ...frame, others: matched.map((matching) => matching[i]) }));
}
