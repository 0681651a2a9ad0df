// Two ways to draw the things of a world: smooth paths for a few, and stamped pixels for a crowd.

import { css } from "./colours.js";

/** @param {number} sides */
const regular = (sides) =>
  Array.from({ length: sides }, (_, i) => (2 * Math.PI * i) / sides).map((a) => [Math.cos(a), Math.sin(a)]);

/** Corners, for a radius of 1 and a heading along +x. A circle has none. */
const OUTLINES = [
  [],
  [
    [1.4, 0],
    [-0.9, 0.9],
    [-0.9, -0.9],
  ],
  regular(4),
  [
    [1.5, 0],
    [-1.1, 1.1],
    [-0.4, 0],
    [-1.1, -1.1],
  ],
  regular(6),
  regular(10).map(([x, y], i) => (i % 2 ? [0.55 * x, 0.55 * y] : [1.35 * x, 1.35 * y])),
];
export const [CIRCLE, TRIANGLE, DIAMOND, DART, HEXAGON, STAR] = OUTLINES.keys();
export const SHAPES = OUTLINES.length;
/** No outline reaches more radii than this from its centre. */
export const REACH = 1.6;

/** A heading's units in a turn. */
export const TURN = 2 ** 16;
const STAMPED_HEADINGS = 16;

/** @implements {Renderer} */
export class SmoothRenderer {
  /** @param {Ink} context */
  constructor(context) {
    this.context = context;
    this.colour = -1;
  }

  /** @type {Renderer["mark"]} */
  mark(shape, x, y, radius, heading, colour) {
    const { context } = this;
    if (colour !== this.colour) context.fillStyle = css((this.colour = colour));
    const angle = (2 * Math.PI * heading) / TURN;
    const cos = radius * Math.cos(angle),
      sin = radius * Math.sin(angle);
    context.beginPath();
    if (shape === CIRCLE) context.arc(x, y, radius, 0, 2 * Math.PI);
    for (const [u, v] of OUTLINES[shape]) context.lineTo(x + u * cos - v * sin, y + u * sin + v * cos);
    context.fill();
  }

  finish() {}
}

/** @type {Int16Array[]} */
const stamps = [];

/**
 * The pixels that a smooth renderer would mostly cover, as pairs of offsets from the centre.
 * @type {(shape: number, halfPixels: number, facing: number) => Int16Array}
 */
function stampOf(shape, halfPixels, facing) {
  const key = (halfPixels * SHAPES + shape) * STAMPED_HEADINGS + facing;
  return stamps[key] || (stamps[key] = cutStamp(shape, halfPixels, facing));
}

/** @type {typeof stampOf} */
function cutStamp(shape, halfPixels, facing) {
  const reach = Math.ceil((halfPixels / 2) * REACH),
    side = 2 * reach + 1;
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const context = /** @type {Ink} */ (canvas.getContext("2d", { willReadFrequently: true }));
  new SmoothRenderer(context).mark(
    shape,
    side / 2,
    side / 2,
    halfPixels / 2,
    (facing * TURN) / STAMPED_HEADINGS,
    0,
  );
  const { data } = context.getImageData(0, 0, side, side);
  const offsets = [];
  for (let i = 0; i < side * side; i++)
    if (data[4 * i + 3] >= 160) offsets.push((i % side) - reach, Math.floor(i / side) - reach);
  return Int16Array.from(offsets.length ? offsets : [0, 0]);
}

/**
 * An ImageData's word for a colour.
 * @param {number} colour
 */
const wordOf = (colour) => 0xff000000 | ((colour & 255) << 16) | (colour & 0xff00) | (colour >> 16);

/** @type {WeakMap<Ink, ImageData>} */
const images = new WeakMap();

/**
 * Replaces a rectangle of the canvas, and draws nothing outside it.
 * @implements {Renderer}
 */
export class StampRenderer {
  /**
   * @param {Ink} context
   * @param {{left: number, top: number, width: number, height: number}} box In whole pixels.
   * @param {number} ground
   */
  constructor(context, box, ground) {
    const last = images.get(context),
      fits = last && last.width === box.width && last.height === box.height;
    this.context = context;
    this.box = box;
    this.image = fits ? last : new ImageData(box.width, box.height);
    this.words = new Int32Array(this.image.data.buffer).fill(wordOf(ground));
    images.set(context, this.image);
  }

  /** @type {Renderer["mark"]} */
  mark(shape, x, y, radius, heading, colour) {
    const {
      words,
      box: { left, top, width, height },
    } = this;
    const facing = shape === CIRCLE ? 0 : Math.round((heading * STAMPED_HEADINGS) / TURN) % STAMPED_HEADINGS;
    const stamp = stampOf(shape, Math.round(2 * radius), facing),
      word = wordOf(colour);
    const column = Math.floor(x) - left,
      row = Math.floor(y) - top;
    for (let i = 0; i < stamp.length; i += 2) {
      const across = column + stamp[i],
        down = row + stamp[i + 1];
      if (across >= 0 && across < width && down >= 0 && down < height) words[down * width + across] = word;
    }
  }

  finish() {
    this.context.putImageData(this.image, this.box.left, this.box.top);
  }
}
