// Draws one frame of a world.

import { lensOf } from "./camera.js";
import * as colours from "./colours.js";
import { circle, line, surfaceOf } from "./dom.js";
import { CIRCLE, REACH, SmoothRenderer, StampRenderer } from "./renderers.js";
import { drawSenses, drawVision } from "./senses.js";
import { clamp, view } from "./state.js";
import { ALIVE, CORPSE, DEAD, looksOf, xOf, yOf } from "./things.js";
import { drawBarriers, drawScents, drawZones } from "./zones.js";

const { css } = colours;
/** With more things in sight than this, smooth paths are too slow for a browser with no GPU. */
const MOST_SMOOTH = 2000;
const FADING_TICKS = 90;
const LEAST_GRID_PIXELS = 4;

/** @type {(colour: number, signal: number) => number} */
const whitened = (colour, signal) => (signal ? colours.mix(colour, colours.BRIGHT, signal / 320) : colour);

/**
 * The part of the canvas that the world covers, in whole pixels.
 * @type {(canvas: HTMLCanvasElement, scene: Scene, lens: Lens) => DOMRect}
 */
function boxOf(canvas, scene, { scale, left, top }) {
  const x = clamp(Math.floor(left), 0, canvas.width - 1),
    y = clamp(Math.floor(top), 0, canvas.height - 1);
  const right = clamp(Math.ceil(left + scene.width * scale), x + 1, canvas.width);
  const bottom = clamp(Math.ceil(top + scene.height * scale), y + 1, canvas.height);
  return new DOMRect(x, y, right - x, bottom - y);
}

/**
 * The living go on top of the dead, and creatures on top of plants. One that signals is whiter.
 * @type {(renderer: Renderer, frame: Frame, lens: Lens, box: DOMRect) => void}
 */
function drawThings(renderer, frame, { scale, left, top }, box) {
  const { scene, state, level, heading } = frame,
    { shape, radius, ...looks } = looksOf(scene);
  const colour = view.bodies ? looks.own : looks.colour;
  const least = (renderer instanceof StampRenderer ? 0.75 : 2) * devicePixelRatio,
    { x: x0, y: y0, right: x1, bottom: y1 } = box;
  /** @type {(slot: number, shade: number) => void} */
  const mark = (slot, shade) => {
    const x = left + xOf(frame, slot) * scale,
      y = top + yOf(frame, slot) * scale;
    const size = Math.max(radius[slot] * scale, least),
      reach = size * REACH;
    if (x + reach > x0 && x - reach < x1 && y + reach > y0 && y - reach < y1)
      renderer.mark(state[slot] === CORPSE ? CIRCLE : shape[slot], x, y, size, heading[slot], shade);
  };
  /** @param {boolean} thinks */
  const markLiving = (thinks) => {
    for (const { first, count } of scene.kinds.filter((kind) => kind.thinks === thinks))
      for (let slot = first; slot < first + count; slot++)
        if (state[slot] === ALIVE) mark(slot, whitened(colour[slot], level[slot]));
  };
  markLiving(false);
  for (let slot = 0; slot < scene.slots; slot++)
    if (state[slot] === DEAD && level[slot] < FADING_TICKS)
      mark(slot, colours.mix(colours.GROUND, colour[slot], 0.45 * (1 - level[slot] / FADING_TICKS)));
    else if (state[slot] === CORPSE)
      mark(slot, colours.mix(colours.GROUND, colours.CORPSE, 0.35 + (0.65 * level[slot]) / 255));
  markLiving(true);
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
function drawSelection(context, frame, slot, { scale, left, top }) {
  const { scene } = frame,
    laps = scene.walls ? [0] : [-1, 0, 1];
  for (const across of laps)
    for (const down of laps) {
      const x = left + (xOf(frame, slot) + across * scene.width) * scale;
      const y = top + (yOf(frame, slot) + down * scene.height) * scale;
      drawSenses(context, frame, x, y, scale);
      context.strokeStyle = css(colours.BRIGHT);
      circle(context, x, y, looksOf(scene).radius[slot] * scale * REACH + 4 * devicePixelRatio);
      context.stroke();
    }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Frame} frame
 */
export function drawWorld(canvas, frame) {
  const { context } = surfaceOf(canvas),
    { scene } = frame;
  const lens = lensOf(canvas, scene),
    box = boxOf(canvas, scene, lens);
  const width = scene.width * lens.scale,
    height = scene.height * lens.scale;
  context.fillStyle = css(colours.BACKDROP);
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.fillStyle = css(colours.GROUND);
  context.fillRect(box.x, box.y, box.width, box.height);
  context.lineWidth = devicePixelRatio;

  context.save();
  context.beginPath();
  context.rect(box.x, box.y, box.width, box.height);
  context.clip();
  if (!view.fastForward) {
    const crowded = (scene.slots * box.width * box.height) / (width * height) > MOST_SMOOTH;
    const area = { left: box.x, top: box.y, width: box.width, height: box.height };
    drawThings(
      crowded ? new StampRenderer(context, area, colours.GROUND) : new SmoothRenderer(context),
      frame,
      lens,
      box,
    );
    drawScents(context, frame, lens);
    drawZones(context, scene, lens);
    drawBarriers(context, scene, lens);
    if (view.grid) drawGrid(context, scene, lens, box);
    if (frame.creature) drawSelection(context, frame, frame.creature.slot, lens);
    else if (view.vision) drawVision(context, frame, lens, box);
  }
  context.restore();

  context.strokeStyle = css(scene.walls ? colours.QUIET : colours.RULE);
  context.strokeRect(lens.left, lens.top, width, height);
}
