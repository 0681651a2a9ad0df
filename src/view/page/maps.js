// Draws a world's maps and scents, each as a tint over the ground.

import { PLANTS, POSITIVE, QUIET } from "./colours.js";
import { emblemOf } from "./things.js";

/** At a map's highest level. */
const OPACITY = { scent: 0.3, food: 0.45, hindrance: 0.45, soil: 0.15 };
const ZERO = "0".charCodeAt(0);

/** @type {WeakMap<Shades, HTMLCanvasElement>} */
const pictures = new WeakMap();

/** @type {(shades: Shades, colour: number) => HTMLCanvasElement} */
function paint({ role, cols, digits }, colour) {
  const image = new ImageData(cols, digits.length / cols),
    pixels = new Uint32Array(image.data.buffer),
    opaque = (colour >> 16) | (colour & 0xff00) | ((colour & 255) << 16),
    step = (255 * OPACITY[role]) / 9;
  for (let cell = 0; cell < digits.length; cell++)
    pixels[cell] = opaque | (((digits.charCodeAt(cell) - ZERO) * step) << 24);
  const canvas = Object.assign(document.createElement("canvas"), { width: cols, height: image.height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/** @type {(context: Ink, frame: Frame, lens: Lens) => void} */
export function drawMaps(context, { scene, maps = [] }, { scale, left, top }) {
  let foods = 0;
  context.save();
  for (const shades of maps) {
    const colour =
      shades.role === "scent"
        ? emblemOf(scene, scene.kinds[shades.kind])[1]
        : shades.role === "food"
          ? PLANTS[foods++ % PLANTS.length]
          : { hindrance: POSITIVE, soil: QUIET }[shades.role];
    if (!shades.digits) continue;
    const picture = pictures.get(shades) ?? paint(shades, colour);
    pictures.set(shades, picture);
    context.imageSmoothingEnabled = picture.width > scene.width * scale;
    context.drawImage(picture, left, top, scene.width * scale, scene.height * scale);
  }
  context.restore();
}
