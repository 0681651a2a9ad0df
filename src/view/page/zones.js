// Draws the ground of a world: its zones and barriers.

import { BRIGHT, css, PLANTS, POSITIVE, QUIET } from "./colours.js";
import { line } from "./dom.js";

const TINTS = { blocks: `${css(QUIET)}70`, grows: `${css(PLANTS[0])}28`, hinders: `${css(POSITIVE)}38` };

/**
 * The context is clipped to the world. On a torus, what crosses an edge comes in at the other.
 * @type {(context: Ink, scene: Scene, lens: Lens) => void}
 */
export function drawZones(context, scene, { scale, left, top }) {
  const laps = scene.walls ? [0] : [-1, 0, 1];
  for (const { x, y, radius, width, height, outside, effect } of scene.zones) {
    context.save();
    context.translate(left, top);
    context.scale(scale, scale);
    context.fillStyle = TINTS[effect];
    const shapes = new Path2D();
    for (const across of laps)
      for (const down of laps) {
        const shape = new Path2D(),
          [atX, atY] = [x + across * scene.width, y + down * scene.height];
        if (radius) shape.arc(atX, atY, radius, 0, 2 * Math.PI);
        else shape.rect(atX - width / 2, atY - height / 2, width, height);
        shapes.addPath(shape);
        if (!outside) continue;
        shape.rect(0, 0, scene.width, scene.height);
        context.clip(shape, "evenodd");
      }
    if (outside) context.fillRect(0, 0, scene.width, scene.height);
    else context.fill(shapes);
    context.restore();
  }
}

/** @type {(context: Ink, scene: Scene, lens: Lens) => void} */
export function drawBarriers(context, scene, { scale, left, top }) {
  context.save();
  Object.assign(context, { strokeStyle: css(BRIGHT), lineWidth: 2 * devicePixelRatio, lineCap: "round" });
  for (const { x1, y1, x2, y2 } of scene.barriers)
    line(context, left + x1 * scale, top + y1 * scale, left + x2 * scale, top + y2 * scale);
  context.restore();
}
