// What the whole page shares.

export const MOST_SPEED = 16;

export const view = {
  /** @type {Run} */
  run: { name: "", seed: "", state: "ended", islands: 1, columns: 0, first: 0, recorded: 0, end: 1, fps: 60 },
  /** @type {import("./pane.js").Pane[]} */
  panes: [],
  /** The pane that the side panel describes. */
  focus: 0,
  paused: false,
  fastForward: false,
  /** Ticks per frame. */
  speed: 1,
  grid: false,
  vision: false,
  sensors: false,
  /** Whether bodies have the colours of their traits, not their species'. */
  bodies: false,
  /** @type {boolean | null} Whether a landscape is shown whole. Until it is chosen, its size decides. */
  whole: null,
  /** Its centre is in fractions of the world. At a zoom of 1 the world just fits. */
  camera: { x: 0.5, y: 0.5, zoom: 1 },
  /** Frames of the world drawn in the last second. */
  fps: 0,
  stopped: false,
};

export const focused = () => view.panes[view.focus].player;

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
