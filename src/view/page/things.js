// Where a frame's things are, and how they look.

import { PLANTS, speciesColour } from "./colours.js";
import { CIRCLE, DART, DIAMOND, HEXAGON, SHAPES, STAR, TRIANGLE } from "./renderers.js";
import { straysOf, tileLens, tilesOf } from "./tiles.js";

/** The values of a frame's `state`. */
export const [ALIVE, DEAD, CORPSE, ABSENT] = [0, 1, 2, 3];

/** @type {(frame: Frame, slot: number) => number} */
export const xOf = (frame, slot) => (frame.x[slot] / 2 ** 32) * frame.scene.width;
/** @type {(frame: Frame, slot: number) => number} */
export const yOf = (frame, slot) => (frame.y[slot] / 2 ** 32) * frame.scene.height;

/**
 * The slot of an individual, or -1.
 * @type {(scene: Scene, id: number) => number}
 */
export function slotOf(scene, id) {
  const kind = scene.kinds.find(({ thinks, ids }) => thinks && ids.includes(id));
  return kind ? kind.first + kind.ids.indexOf(id) : -1;
}

/**
 * The living creature nearest a point of what is shown, and how far it is.
 * @type {(frame: Frame, x: number, y: number) => {island: number, id: number, distance: number}}
 */
export function nearestTo(frame, x, y) {
  const plain = { scale: 1, left: 0, top: 0 };
  let nearest = { island: frame.scene.island, id: -1, distance: Infinity };
  for (const tile of tilesOf(frame)) {
    const [own, strays] = [tileLens(plain, tile.scene), straysOf(plain, tile)];
    for (const kind of tile.scene.kinds.filter(({ thinks }) => thinks))
      kind.ids.forEach((id, member) => {
        const slot = kind.first + member,
          { left, top } = strays.get(slot) || own,
          distance = Math.hypot(left + xOf(tile, slot) - x, top + yOf(tile, slot) - y);
        if (tile.state[slot] === ALIVE && distance < nearest.distance)
          nearest = { island: tile.scene.island, id, distance };
      });
  }
  return nearest;
}

/**
 * A kind's place among those of its role: with no brain, hunting, or neither.
 * @type {(scene: Scene, kind: Kind) => number}
 */
const placeOf = (scene, kind) =>
  scene.kinds.filter(({ thinks, hunts }) => thinks === kind.thinks && hunts === kind.hunts).indexOf(kind);

/**
 * The shape and colour that stand for a kind.
 * @type {(scene: Scene, kind: Kind) => [number, number]}
 */
export function emblemOf(scene, kind) {
  const place = placeOf(scene, kind);
  if (!kind.thinks) return [CIRCLE, PLANTS[place % PLANTS.length]];
  const shapes = kind.hunts ? [TRIANGLE, STAR, DIAMOND] : [kind.steers ? DART : CIRCLE, HEXAGON, DIAMOND];
  return [shapes[place % shapes.length], speciesColour(0, kind.hunts, place)];
}

/**
 * By slot. `own` is the colour that its traits give it, or else its species'.
 * @typedef {Record<"shape" | "colour" | "own", Int32Array> & Record<"radius" | "sight", Float32Array>} Looks
 */

/** @type {WeakMap<Scene, Looks>} */
const known = new WeakMap();

/**
 * Brings the looks of a kind's slots up to date: the one at place `from`, or all from there to before `end`.
 * @type {(scene: Scene, kind: Kind, from: number, end?: number) => void}
 */
export function dress(scene, kind, from, end = from + 1) {
  const looks = known.get(scene);
  if (!looks) return;
  const { shape, colour, own, radius, sight } = looks,
    { first, thinks, hunts, species, appearance, radii, sights } = kind,
    { red, green, blue } = appearance,
    [kindsShape, kindsColour] = emblemOf(scene, kind),
    place = placeOf(scene, kind);
  // A thing with no body is a point, and gets a size that suits the crowd.
  const spacing = Math.sqrt((scene.width * scene.height) / Math.max(scene.slots, 200)),
    pointSize = spacing * (hunts ? 0.15 : thinks ? 0.12 : 0.065);
  for (let i = from, slot = first + from; i < end; i++, slot++) {
    const isMember = thinks && species[i] !== undefined;
    shape[slot] = isMember && appearance.shape ? appearance.shape[i] % SHAPES : kindsShape;
    colour[slot] = isMember ? speciesColour(species[i], hunts, place) : kindsColour;
    own[slot] = isMember && red && green && blue ? (red[i] << 16) | (green[i] << 8) | blue[i] : colour[slot];
    radius[slot] = radii[i % radii.length] || pointSize;
    sight[slot] = sights[i % sights.length];
  }
}

/** @param {Scene} scene */
export function looksOf(scene) {
  const cached = known.get(scene);
  if (cached) return cached;
  const [shape, colour, own] = [0, 1, 2].map(() => new Int32Array(scene.slots));
  const [radius, sight] = [0, 1].map(() => new Float32Array(scene.slots));
  const looks = { shape, colour, own, radius, sight };
  known.set(scene, looks);
  for (const kind of scene.kinds) dress(scene, kind, 0, kind.count);
  return looks;
}
