// The islands, shaded by one kind's mean fitness, with arrows for that kind's last migration.

import { BACKDROP, BRIGHT, css, MEAN, mix, QUIET, RULE } from "./colours.js";
import { circle, figure, line, sketchOn } from "./dom.js";
import { view } from "./state.js";

/** More islands stand in rows, with arrows only for the shown one's migrants. A landscape has no arrows. */
const MOST_IN_RING = 24;
const LOWEST = 0x27508f;
const ARROWHEAD = 6;

/** @type {(canvas: HTMLCanvasElement) => {radius: number, places: [number, number][]}} */
export function layOut({ clientWidth: width, clientHeight: height }) {
  const { islands } = view.run,
    all = [...Array(islands).keys()];
  if (islands === 1) return { radius: 22, places: [[width / 2, height / 2]] };
  if (islands <= MOST_IN_RING && !view.run.columns) {
    const radius = Math.min(22, (1.05 * height) / islands + 2),
      margin = radius + 4;
    const angles = all.map((island) => Math.PI + (2 * Math.PI * island) / islands);
    const across = width / 2 - 1.5 * margin,
      down = height / 2 - margin;
    return {
      radius,
      places: angles.map((angle) => [
        width / 2 + across * Math.cos(angle),
        height / 2 + down * Math.sin(angle),
      ]),
    };
  }
  const columns = view.run.columns || Math.ceil(Math.sqrt((islands * width) / height)),
    rows = Math.ceil(islands / columns);
  return {
    radius: Math.min(0.33 * Math.min(width / columns, height / rows), 22),
    places: all.map((i) => [
      ((i % columns) + 0.5) * (width / columns),
      (Math.floor(i / columns) + 0.5) * (height / rows),
    ]),
  };
}

/** @type {(canvas: HTMLCanvasElement, x: number, y: number) => number} */
export function islandAt(canvas, x, y) {
  const distances = layOut(canvas).places.map((place) => Math.hypot(place[0] - x, place[1] - y));
  return distances.reduce((nearest, distance, i) => (distance < distances[nearest] ? i : nearest), 0);
}

/** @type {(context: Ink, from: number[], to: number[], radius: number) => void} */
function drawArrow(context, [x0, y0], [x1, y1], radius) {
  const gap = radius + 3,
    length = Math.hypot(x1 - x0, y1 - y0) - gap,
    head = Math.min(ARROWHEAD, radius);
  context.save();
  context.translate(x0, y0);
  context.rotate(Math.atan2(y1 - y0, x1 - x0));
  line(context, gap, 0, length, 0);
  for (const side of [-1, 1]) line(context, length - head, (side * head) / 2, length, 0);
  context.restore();
}

/** @type {(canvas: HTMLCanvasElement, archipelago: Archipelago, kind: number, shown: number) => void} */
export function drawMap(canvas, { standings, migration }, kind, shown) {
  const { context } = sketchOn(canvas),
    { radius, places } = layOut(canvas);
  const rows = [...standings.kind.keys()].filter((row) => standings.kind[row] === kind);
  const means = new Map(rows.map((row) => [standings.island[row], standings.mean[row]]));
  const low = Math.min(...means.values()),
    high = Math.max(...means.values());

  context.strokeStyle = css(QUIET);
  const drawn = new Set();
  migration.kind.forEach((own, i) => {
    const from = migration.from[i],
      to = migration.to[i];
    const matters = places.length <= MOST_IN_RING || from === shown || to === shown;
    if (own !== kind || !matters || view.run.columns || drawn.has(`${from} ${to}`)) return;
    drawn.add(`${from} ${to}`);
    drawArrow(context, places[from], places[to], radius);
  });
  context.textAlign = "center";
  places.forEach(([x, y], island) => {
    const mean = means.get(island),
      share = mean !== undefined && high > low ? (mean - low) / (high - low) : 0;
    context.fillStyle = css(mean === undefined ? RULE : mix(LOWEST, MEAN, share));
    circle(context, x, y, radius);
    context.fill();
    const lines =
      radius >= 16 && mean !== undefined ? [`#${island}`, figure(mean)] : radius >= 7 ? [`${island}`] : [];
    context.fillStyle = css(share > 0.4 ? BACKDROP : BRIGHT);
    lines.forEach((text, i) =>
      context.fillText(text, x, y + 11 * (i - (lines.length - 1) / 2), 1.8 * radius),
    );
  });
  Object.assign(context, { strokeStyle: css(BRIGHT), lineWidth: 2 });
  circle(context, ...places[shown], radius + 2);
  context.stroke();
}
