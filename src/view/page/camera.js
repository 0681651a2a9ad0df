// Maps a world onto a canvas, and pans and zooms with the mouse.

import { clamp, view } from "./state.js";
import { gridOf } from "./tiles.js";

const LEAST_ZOOM = 0.1;
const MOST_ZOOM = 10;
/** The share of the canvas that the world fills at a zoom of 1. */
const FILL = 0.97;
/** A press that moves fewer pixels than this is a click. */
const SLACK = 4;

/**
 * The width and height of what is shown: a scene, or the landscape that it is a tile of.
 * @type {(scene: Scene) => number[]}
 */
export const extentOf = ({ width, height }) => gridOf().map((tiles, axis) => tiles * (axis ? height : width));

/** @type {(canvas: HTMLCanvasElement, scene: Scene) => Lens} */
export function lensOf(canvas, scene) {
  const { x, y, zoom } = view.camera,
    [width, height] = extentOf(scene);
  const scale = Math.min(canvas.width / width, canvas.height / height) * FILL * zoom;
  return { scale, left: canvas.width / 2 - x * width * scale, top: canvas.height / 2 - y * height * scale };
}

/** @type {(x: number, y: number, zoom: number) => void} */
export function aim(x, y, zoom) {
  const most = MOST_ZOOM * (view.run.columns || 1);
  view.camera = { x: clamp(x, 0, 1), y: clamp(y, 0, 1), zoom: clamp(zoom, LEAST_ZOOM, most) };
}

/** @type {(canvas: HTMLCanvasElement, scene: Scene, event: MouseEvent) => [number, number]} */
function pointOf(canvas, scene, event) {
  const { scale, left, top } = lensOf(canvas, scene),
    box = canvas.getBoundingClientRect();
  return [
    ((event.clientX - box.left) * devicePixelRatio - left) / scale,
    ((event.clientY - box.top) * devicePixelRatio - top) / scale,
  ];
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {() => Scene | null} sceneShown
 * @param {(x: number, y: number) => void} onClick Given a point of the world.
 */
export function followMouse(canvas, sceneShown, onClick) {
  /**
   * Moves the camera so that a point of the world is under the mouse.
   * @type {(scene: Scene, point: [number, number], event: MouseEvent) => void}
   */
  const pin = (scene, [x, y], event) => {
    const [nowX, nowY] = pointOf(canvas, scene, event),
      [width, height] = extentOf(scene),
      { camera } = view;
    aim(camera.x + (x - nowX) / width, camera.y + (y - nowY) / height, camera.zoom);
  };
  /** @type {{start: MouseEvent, point: [number, number], dragging: boolean} | null} */
  let press = null;

  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      const scene = sceneShown(),
        { camera } = view;
      event.preventDefault();
      if (!scene) return;
      const point = pointOf(canvas, scene, event),
        pixels = event.deltaY * (event.deltaMode ? 40 : 1);
      aim(camera.x, camera.y, camera.zoom * 2 ** (-pixels / 400));
      pin(scene, point, event);
    },
    { passive: false },
  );
  canvas.addEventListener("pointerdown", (event) => {
    const scene = sceneShown();
    press = scene && { start: event, point: pointOf(canvas, scene, event), dragging: false };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    const scene = sceneShown();
    if (!press || !scene) return;
    const { clientX, clientY } = press.start;
    if (Math.hypot(event.clientX - clientX, event.clientY - clientY) > SLACK) press.dragging = true;
    if (press.dragging) pin(scene, press.point, event);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (press && !press.dragging && event.button === 0) onClick(...press.point);
    press = null;
  });
  canvas.addEventListener("pointercancel", () => (press = null));
}
