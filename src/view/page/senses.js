// Draws what creatures can see.

import { BRIGHT, CORPSE, css, mix } from "./colours.js";
import { circle, line } from "./dom.js";
import { TURN } from "./renderers.js";
import { view } from "./state.js";
import { ALIVE, emblemOf, looksOf, xOf, yOf } from "./things.js";

/** Circles of sight for each kind. More would only hide the world. */
const MOST_CIRCLES = 200;

/** @type {(context: Ink, x: number, y: number, radius: number, style: string) => void} */
function dashedCircle(context, x, y, radius, style) {
  context.strokeStyle = style;
  context.setLineDash([5 * devicePixelRatio, 5 * devicePixelRatio]);
  circle(context, x, y, radius);
  context.stroke();
  context.setLineDash([]);
}

/**
 * The range of sight of the living creatures within a box.
 * @type {(context: Ink, frame: Frame, lens: Lens, box: DOMRect) => void}
 */
export function drawVision(context, frame, { scale, left, top }, box) {
  const { sight, colour } = looksOf(frame.scene);
  for (const { first, count } of frame.scene.kinds.filter(({ thinks }) => thinks))
    for (let slot = first, drawn = 0; slot < first + count && drawn < MOST_CIRCLES; slot++) {
      const x = left + xOf(frame, slot) * scale,
        y = top + yOf(frame, slot) * scale;
      if (frame.state[slot] !== ALIVE || x < box.left || x > box.right || y < box.top || y > box.bottom)
        continue;
      dashedCircle(context, x, y, sight[slot] * scale, `${css(colour[slot])}48`);
      drawn++;
    }
}

/**
 * What a sense has found, read back from the inputs that it filled. Angles are in radians from +x,
 * reaches are shares of the sense's range, and a strength of 0 is nothing.
 * @type {(frame: Frame, sense: Sense) => {angle: number, reach: number, strength: number}[]}
 */
export function readingsOf(frame, { drawing, input, width, first, step }) {
  const { scene, creature, vitals, heading } = frame;
  if (!creature || !vitals) return [];
  const values = vitals.values.slice(input, input + width),
    facing = (2 * Math.PI * heading[creature.slot]) / TURN;
  if (drawing === "ranges")
    return values.map((reach, i) => ({ angle: facing + first + i * step, reach, strength: +(reach < 1) }));
  if (drawing === "wedges" || drawing === "beams")
    return values.map((strength, i) => ({
      angle: facing + first + i * step,
      reach: drawing === "wedges" ? 1 : 1 - Math.sqrt(strength),
      strength,
    }));
  if (drawing !== "arrow" || !values.length) return [];
  const [a, b, c] = values,
    zero = scene.kinds[creature.kind].steers ? facing : 0;
  if (width === 2) return a > -1 ? [{ angle: zero + b * Math.PI, reach: 1 - a, strength: 1 }] : [];
  return a || b || c ? [{ angle: zero + Math.atan2(b, a), reach: 1 - c, strength: 1 }] : [];
}

/**
 * Draws the selected creature's senses, around a point of the canvas.
 * @type {(context: Ink, frame: Frame, x: number, y: number, scale: number) => void}
 */
export function drawSenses(context, frame, x, y, scale) {
  const { scene, creature } = frame,
    { sight, colour } = looksOf(scene);
  if (!creature || frame.state[creature.slot] !== ALIVE) return;
  const range = sight[creature.slot] * scale;
  if (view.vision) dashedCircle(context, x, y, range, css(colour[creature.slot]));
  for (const sense of view.sensors ? scene.kinds[creature.kind].senses : [])
    for (const { angle, reach, strength } of readingsOf(frame, sense)) {
      const emblem = sense.kind < 0 ? BRIGHT : emblemOf(scene, scene.kinds[sense.kind])[1],
        target = css(mix(sense.corpses ? CORPSE : emblem, BRIGHT, 0.3)),
        length = reach * (sense.range * scale || range);
      context.save();
      context.fillStyle = context.strokeStyle = target;
      if (sense.drawing === "wedges") {
        context.beginPath();
        context.moveTo(x, y);
        context.arc(x, y, length, angle - sense.step / 2, angle + sense.step / 2);
        context.closePath();
        context.globalAlpha = 0.45 * Math.min(strength, 1);
        context.fill();
        context.globalAlpha = 0.35;
        context.stroke();
      } else {
        Object.assign(context, { globalAlpha: strength ? 1 : 0.15, lineWidth: 1.5 * devicePixelRatio });
        line(context, x, y, x + length * Math.cos(angle), y + length * Math.sin(angle));
      }
      context.restore();
    }
}
