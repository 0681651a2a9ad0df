// The tiles of a landscape, where it is shown as one picture.

import { view } from "./state.js";

/** The columns and rows of what is shown. */
export function gridOf() {
  const { islands, columns } = view.run;
  return columns && view.whole ? [columns, islands / columns] : [1, 1];
}

/**
 * The lens for the tile that lies so many across and down from a scene's own. The landscape is a torus.
 * @type {(lens: Lens, scene: Scene, across?: number, down?: number) => Lens}
 */
export function tileLens({ scale, left, top }, { island, width, height }, across = 0, down = 0) {
  const [columns, rows] = gridOf();
  return {
    scale,
    left: left + ((island + across + columns) % columns) * width * scale,
    top: top + ((Math.floor(island / columns) + down + rows) % rows) * height * scale,
  };
}

/** @type {(frame: Frame) => Frame[]} */
export const tilesOf = (frame) => (view.whole ? [frame, ...frame.others] : [frame]);

/**
 * For each slot whose thing has walked off its tile, the lens for the tile that it is on.
 * @type {(lens: Lens, frame: Frame) => Map<number, Lens>}
 */
export function straysOf(lens, { scene, strays }) {
  const lenses = new Map();
  for (let i = 0; view.whole && i < strays.length; i += 3)
    lenses.set(strays[i], tileLens(lens, scene, strays[i + 1], strays[i + 2]));
  return lenses;
}
