// Tracks which member has each slot, where there are births within a generation.

import { dress } from "./things.js";

/**
 * Moves the newborn out of a kind's lists of members. Each such list is paired with that of the newborn.
 * @type {(kind: Kind, births: Births) => [number[], number[]][]}
 */
function pairLists({ ids, species, fitness, appearance, radii, sights }, births) {
  const founders = ids.length - births.ticks.length;
  const lists = [ids, species, fitness, ...Object.values(appearance)];
  /** @type {[number[], number[]][]} */
  const pairs = lists.map((all) => [all, all.splice(founders)]);
  if (births.radii.length) pairs.push([radii, births.radii], [sights, births.sights]);
  return pairs;
}

/**
 * Changes a scene to how it is after `tick` ticks, when member i of a kind is in slot first + i. A newborn
 * swaps places with the slot's last member, so the work goes by the births between, in either direction.
 * @type {(scene: Scene, tick: number) => void}
 */
export function windTo(scene, tick) {
  scene.tick = tick;
  for (const kind of scene.kinds) {
    const { births } = kind;
    if (!births) continue;
    const { ticks, places, lists = pairLists(kind, births) } = births;
    let { born = 0 } = births;
    /** @param {number} i */
    const swap = (i) => {
      for (const [held, other] of lists) [held[places[i]], other[i]] = [other[i], held[places[i]]];
      dress(scene, kind, places[i]);
    };
    while (ticks[born] <= tick) swap(born++);
    while (ticks[born - 1] > tick) swap(--born);
    Object.assign(births, { lists, born });
  }
}
