// One world on the page, with its sliders.

import { followMouse, lensOf } from "./camera.js";
import { find, setText } from "./dom.js";
import { Player } from "./player.js";
import { view } from "./state.js";
import { nearestTo } from "./things.js";
import { drawWorld } from "./world.js";

/** A click further than this from any creature selects none. */
const CLICK_PIXELS = 40;
/** Milliseconds of waiting before the pane says so. */
const PATIENCE = 400;
/** A config with no limit gets a slider that grows by this many generations. */
const SLIDER_STRETCH = 1000;

/**
 * A field that is being typed in keeps its value.
 * @type {(input: HTMLInputElement, value: number, least: number, most: number) => void}
 */
function setDial(input, value, least, most) {
  if (input.min !== `${least}` || input.max !== `${most}`) Object.assign(input, { min: least, max: most });
  const typing = input.type === "number" && document.activeElement === input;
  if (!typing && input.valueAsNumber !== value) input.valueAsNumber = value;
}

export class Pane {
  /**
   * @param {Moment} moment
   * @param {number} chosen An individual's id, or -1.
   */
  constructor(moment, chosen) {
    const copy = /** @type {ParentNode} */ (find("#pane", HTMLTemplateElement).content.cloneNode(true));
    this.element = find(".pane", HTMLElement, copy);
    this.canvas = find("canvas", HTMLCanvasElement, copy);
    this.player = new Player(moment, chosen);
    /** @type {unknown[]} All that the last drawing depended on. */
    this.drawn = [];
    this.furthest = 0;

    /** @type {(name: string, on: string, change: (value: number) => Partial<Moment>) => HTMLInputElement} */
    const dial = (name, on, change) => {
      const input = find(name, HTMLInputElement, copy);
      input.addEventListener(on, () => input.value && this.player.seek(change(input.valueAsNumber)));
      return input;
    };
    this.island = dial(".island", "change", (island) => ({ island, tick: 0 }));
    this.number = dial(".generation-number", "change", (generation) => ({ generation, tick: 0 }));
    this.generation = dial(".generation", "input", (generation) => ({ generation, tick: 0 }));
    this.tick = dial(".tick", "input", (tick) => ({ tick }));
    this.generation.addEventListener("change", () => this.stretch());

    for (const type of ["pointerdown", "focusin"])
      this.element.addEventListener(type, () => (view.focus = view.panes.indexOf(this)));
    followMouse(
      this.canvas,
      () => this.player.frame && this.player.frame.scene,
      (x, y) => this.select(x, y),
    );
  }

  stretch() {
    this.furthest = Math.max(this.furthest, this.player.at.generation);
  }

  /** @type {(x: number, y: number) => void} */
  select(x, y) {
    const { frame } = this.player;
    if (!frame) return;
    const { island, id, distance } = nearestTo(frame, x, y);
    const pixels = (distance * lensOf(this.canvas, frame.scene).scale) / devicePixelRatio;
    this.player.choose(pixels <= CLICK_PIXELS ? id : -1, island);
  }

  get notice() {
    const { failure, progress, seeking, soughtAt, isAtEnd, frame, at } = this.player;
    if (failure || view.stopped) return failure;
    if (view.fastForward) return `[FF] generation ${at.generation}`;
    if (progress) return progress;
    if (seeking && performance.now() - soughtAt > PATIENCE) return "Computing";
    if (isAtEnd) return view.run.state === "running" ? "Waiting for the run's next generation" : "The end";
    return view.sensors && frame && !frame.creature ? "Click a creature to see what it senses" : "";
  }

  updateDials() {
    const { at } = this.player,
      { state, islands, first, end } = view.run,
      scene = this.player.sceneOf(at);
    if (!this.generation.matches(":active")) this.stretch();
    const reach =
      state === "config" ? (Math.floor((this.furthest + 1) / SLIDER_STRETCH) + 1) * SLIDER_STRETCH : end;
    setDial(this.island, at.island, 0, islands - 1);
    setDial(this.number, at.generation, first, end - 1);
    setDial(this.generation, at.generation, first, Math.min(end, reach) - 1);
    if (scene) setDial(this.tick, Math.min(at.tick, scene.ticks), 0, scene.ticks);
    setText(
      find(".ticks", HTMLElement, this.element),
      scene ? `Tick ${this.tick.value} of ${scene.ticks}` : "",
    );
  }

  /** Returns whether it drew a new frame. */
  update() {
    const { frame } = this.player,
      { camera, grid, vision, sensors, bodies, whole, fastForward } = view,
      { canvas } = this;
    const now = [
      frame,
      camera,
      grid,
      vision,
      sensors,
      bodies,
      whole,
      fastForward,
      canvas.clientWidth,
      canvas.clientHeight,
      devicePixelRatio,
    ];
    const isNew = frame !== this.drawn[0];
    if (frame && now.some((part, i) => part !== this.drawn[i])) drawWorld(canvas, frame);
    this.drawn = now;
    this.element.classList.toggle("focus", view.panes[view.focus] === this);
    setText(find(".notice", HTMLElement, this.element), this.notice);
    this.updateDials();
    return isNew;
  }
}

/** @param {Pane[]} panes */
export function setPanes(panes) {
  for (const pane of view.panes) if (!panes.includes(pane)) pane.player.requests.abort();
  view.panes = panes;
  view.focus = panes.length - 1;
  find("#panes", HTMLElement).replaceChildren(...panes.map(({ element }) => element));
}
