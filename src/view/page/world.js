// Draws one frame of a world.

import { extentOf, lensOf } from "./camera.js";
import * as colours from "./colours.js";
import { circle, line, surfaceOf } from "./dom.js";
import { drawMaps } from "./maps.js";
import { CIRCLE, REACH, SmoothRenderer, StampRenderer } from "./renderers.js";
import { drawSenses, drawVision } from "./senses.js";
import { clamp, view } from "./state.js";
import { ALIVE, CORPSE, DEAD, emblemOf, looksOf, xOf, yOf } from "./things.js";
import { gridOf, straysOf, tileLens, tilesOf } from "./tiles.js";
import { drawBarriers, drawZones } from "./zones.js";

const { css } = colours;
/** With more things in sight than this, smooth paths are too slow for a browser with no GPU. */
const MOST_SMOOTH = 2000;
const FADING_TICKS = 90;
const LEAST_GRID_PIXELS = 4;

/** @type {(state: number, level: number, colour: number) => number} */
function shadeOf(state, level, colour) {
  if (state === ALIVE) return level ? colours.mix(colour, colours.BRIGHT, level / 320) : colour;
  if (state === DEAD) return colours.mix(colours.GROUND, colour, 0.45 * (1 - level / FADING_TICKS));
  return colours.mix(colours.GROUND, colours.CORPSE, 0.35 + (0.65 * level) / 255);
}

/**
 * The part of the canvas that something of this width and height covers, in whole pixels.
 * @type {(canvas: HTMLCanvasElement, size: number[], lens: Lens) => DOMRect}
 */
function boxOf(canvas, [width, height], { scale, left, top }) {
  const x = clamp(Math.floor(left), 0, canvas.width - 1),
    y = clamp(Math.floor(top), 0, canvas.height - 1);
  const right = clamp(Math.ceil(left + width * scale), x + 1, canvas.width);
  const bottom = clamp(Math.ceil(top + height * scale), y + 1, canvas.height);
  return new DOMRect(x, y, right - x, bottom - y);
}

/** @type {(renderer: Renderer) => number} */
const leastRadius = (renderer) => (renderer instanceof StampRenderer ? 0.75 : 2) * devicePixelRatio;

/**
 * Marks the living, or else the dead, of the slots from `first` to before `end`. One that signals is whiter.
 * @type {(renderer: Renderer, frame: Frame, lens: Lens, box: DOMRect,
 *   first: number, end: number, living: boolean) => void}
 */
function markSlots(renderer, frame, { scale, left, top }, box, first, end, living) {
  const { scene, state, level, heading, x: xs, y: ys } = frame,
    looks = looksOf(scene),
    { shape, radius } = looks;
  const colour = view.bodies ? looks.own : looks.colour,
    least = leastRadius(renderer),
    { x: x0, y: y0, right: x1, bottom: y1 } = box;
  const across = (scene.width * scale) / 2 ** 32,
    down = (scene.height * scale) / 2 ** 32;
  for (let slot = first; slot < end; slot++) {
    const now = state[slot];
    if (living ? now !== ALIVE : now !== CORPSE && (now !== DEAD || level[slot] >= FADING_TICKS)) continue;
    const x = left + xs[slot] * across,
      y = top + ys[slot] * down;
    const size = Math.max(radius[slot] * scale, least),
      reach = size * REACH;
    if (x + reach <= x0 || x - reach >= x1 || y + reach <= y0 || y - reach >= y1) continue;
    const shade = shadeOf(now, level[slot], colour[slot]);
    renderer.mark(now === CORPSE ? CIRCLE : shape[slot], x, y, size, heading[slot], shade);
  }
}

/**
 * Travellers miss a tick, in which they have only their kind's looks.
 * @type {(renderer: Renderer, frame: Frame, lens: Lens) => void}
 */
function markArriving(renderer, { scene, arriving }, { scale, left, top }) {
  for (let i = 0; i < arriving.length; i += 3) {
    const kind = scene.kinds[arriving[i]],
      [shape, colour] = emblemOf(scene, kind);
    const x = left + (arriving[i + 1] / 2 ** 32) * scene.width * scale,
      y = top + (arriving[i + 2] / 2 ** 32) * scene.height * scale;
    const size = Math.max(looksOf(scene).radius[kind.first] * scale, leastRadius(renderer));
    renderer.mark(shape, x, y, size, 0, colour);
  }
}

/**
 * The living go on top of the dead, and creatures on top of plants.
 * @type {(renderer: Renderer, tiles: Frame[], lens: Lens, box: DOMRect) => void}
 */
function drawThings(renderer, tiles, lens, box) {
  const strays = tiles.map((tile) => straysOf(lens, tile));
  /** @type {(living: boolean, isMeant: (kind: Kind) => boolean) => void} */
  const markLayer = (living, isMeant) =>
    tiles.forEach((tile, t) => {
      const own = tileLens(lens, tile.scene);
      for (const { first, count } of tile.scene.kinds.filter(isMeant)) {
        let next = first;
        for (const [slot, elsewhere] of strays[t]) {
          if (slot < first || slot >= first + count) continue;
          markSlots(renderer, tile, own, box, next, slot, living);
          markSlots(renderer, tile, elsewhere, box, slot, (next = slot + 1), living);
        }
        markSlots(renderer, tile, own, box, next, first + count, living);
      }
    });
  markLayer(true, ({ thinks }) => !thinks);
  markLayer(false, () => true);
  markLayer(true, ({ thinks }) => thinks);
  for (const tile of tiles) markArriving(renderer, tile, tileLens(lens, tile.scene));
  renderer.finish();
}

/**
 * Cells as wide as the longest sight: whatever a creature sees is in its own cell or the next.
 * @type {(context: Ink, scene: Scene, lens: Lens, box: DOMRect) => void}
 */
function drawGrid(context, scene, { scale, left, top }, box) {
  const side = looksOf(scene).sight.reduce((a, b) => Math.max(a, b), 0) * scale;
  if (side < LEAST_GRID_PIXELS) return;
  context.strokeStyle = `${css(colours.QUIET)}50`;
  for (let x = box.left + ((left - box.left) % side); x < box.right; x += side)
    line(context, Math.floor(x) + 0.5, box.top, Math.floor(x) + 0.5, box.bottom);
  for (let y = box.top + ((top - box.top) % side); y < box.bottom; y += side)
    line(context, box.left, Math.floor(y) + 0.5, box.right, Math.floor(y) + 0.5);
}

/**
 * On a torus, what crosses an edge comes in at the other.
 * @type {(context: Ink, frame: Frame, slot: number, lens: Lens) => void}
 */
function drawSelection(context, frame, slot, lens) {
  const { scene } = frame,
    { scale, left, top } = straysOf(lens, frame).get(slot) || tileLens(lens, scene),
    [width, height] = extentOf(scene),
    laps = scene.walls ? [0] : [-1, 0, 1];
  for (const across of laps)
    for (const down of laps) {
      const x = left + (xOf(frame, slot) + across * width) * scale;
      const y = top + (yOf(frame, slot) + down * height) * scale;
      drawSenses(context, frame, x, y, scale);
      context.strokeStyle = css(colours.BRIGHT);
      circle(context, x, y, looksOf(scene).radius[slot] * scale * REACH + 4 * devicePixelRatio);
      context.stroke();
    }
}

/** @type {(context: Ink, box: DOMRect, draw: () => void) => void} */
function within(context, { x, y, width, height }, draw) {
  context.save();
  context.beginPath();
  context.rect(x, y, width, height);
  context.clip();
  draw();
  context.restore();
}

/** @type {(context: Ink, tile: Frame, lens: Lens, showsVision: boolean) => void} */
function drawOverlays(context, tile, lens, showsVision) {
  const { scene } = tile,
    box = boxOf(context.canvas, [scene.width, scene.height], lens);
  within(context, box, () => {
    drawZones(context, scene, lens);
    drawBarriers(context, scene, lens);
    if (view.grid) drawGrid(context, scene, lens, box);
    if (showsVision) drawVision(context, tile, lens, box);
  });
  context.strokeStyle = css(colours.QUIET);
  if (view.grid && gridOf()[0] > 1)
    context.strokeRect(lens.left, lens.top, scene.width * lens.scale, scene.height * lens.scale);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Frame} frame
 */
export function drawWorld(canvas, frame) {
  const { context } = surfaceOf(canvas),
    { scene, creature } = frame,
    tiles = tilesOf(frame);
  const lens = lensOf(canvas, scene),
    box = boxOf(canvas, extentOf(scene), lens);
  const [width, height] = extentOf(scene).map((side) => side * lens.scale);
  context.fillStyle = css(colours.BACKDROP);
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.fillStyle = css(colours.GROUND);
  context.fillRect(box.x, box.y, box.width, box.height);
  context.lineWidth = devicePixelRatio;

  if (!view.fastForward)
    within(context, box, () => {
      const crowded = (tiles.length * scene.slots * box.width * box.height) / (width * height) > MOST_SMOOTH;
      const area = { left: box.x, top: box.y, width: box.width, height: box.height };
      const renderer = crowded
        ? new StampRenderer(context, area, colours.GROUND)
        : new SmoothRenderer(context);
      const tint = () => tiles.forEach((tile) => drawMaps(context, tile, tileLens(lens, tile.scene)));
      if (!crowded) tint();
      drawThings(renderer, tiles, lens, box);
      if (crowded) tint(); // stamps cover the ground
      for (const tile of tiles)
        drawOverlays(context, tile, tileLens(lens, tile.scene), view.vision && !creature);
      if (creature) drawSelection(context, frame, creature.slot, lens);
    });

  context.strokeStyle = css(scene.walls ? colours.QUIET : colours.RULE);
  context.strokeRect(lens.left, lens.top, width, height);
}
