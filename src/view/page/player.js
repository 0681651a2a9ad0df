// Fetches one island's frames a little ahead, and plays on from each generation into the next.

import { windTo } from "./births.js";
import { messageOf } from "./dom.js";
import { fetchFramesOfAll, fetchScenes } from "./scenes.js";
import { clamp, view } from "./state.js";
import { slotOf } from "./things.js";

const FRAMES_AHEAD = 20;
/** Fast-forward leaps as many generations as come in about this many milliseconds. */
const LEAP_TIME = 100;

/**
 * The slot of an individual after `tick` ticks, or -1.
 * @type {(scene: Scene, tick: number, id: number) => number}
 */
function slotAt(scene, tick, id) {
  const shown = scene.tick || 0;
  windTo(scene, tick);
  const slot = slotOf(scene, id);
  windTo(scene, shown);
  return slot;
}

export class Player {
  /**
   * @param {Moment} moment
   * @param {number} chosen An individual's id, or -1.
   */
  constructor(moment, chosen) {
    /** The moment shown or, while `seeking`, the one asked for. */
    this.at = moment;
    this.seeking = true;
    this.chosen = chosen;
    /** @type {Frame | null} */
    this.frame = null;
    /** @type {Frame[]} */
    this.queue = [];
    /** The next moment to fetch. */
    this.next = moment;
    /** @type {Scene[]} Those of the frames last fetched, one for each tile. */
    this.scenes = [];
    /** @type {{generation: number, scenes: Promise<Scene[]>} | null} Those of the generation after. */
    this.coming = null;
    this.requests = new AbortController();
    this.fetching = false;
    this.progress = "";
    this.failure = "";
    this.leap = 1;
    this.soughtAt = 0;
    this.seek(moment);
  }

  /**
   * Drops what was fetched ahead.
   * @param {Moment} next
   */
  restart(next) {
    this.requests.abort();
    Object.assign(this, {
      next,
      queue: [],
      coming: null,
      requests: new AbortController(),
      fetching: false,
      progress: "",
      failure: "",
    });
  }

  /**
   * Goes to the nearest moment that exists.
   * @param {Partial<Moment>} change
   */
  seek(change) {
    const { island, generation, tick } = { ...this.at, ...change },
      { islands, first, end } = view.run;
    this.at = {
      island: clamp(Math.round(island), 0, islands - 1),
      generation: clamp(Math.round(generation), first, end - 1),
      tick: Math.max(Math.round(tick), 0),
    };
    this.seeking = true;
    this.soughtAt = performance.now();
    this.restart(this.at);
    this.fill();
  }

  /**
   * @param {number} id Or -1, for none.
   * @param {number} island The island that the individual is on.
   */
  choose(id, island = this.at.island) {
    this.chosen = id;
    this.seek({ island });
  }

  /**
   * A generation's scenes that are at hand.
   * @param {number} generation
   */
  held(generation) {
    const shown = this.frame ? [this.frame, ...this.frame.others].map(({ scene }) => scene) : [];
    return [...this.scenes, ...shown].filter((scene) => scene.generation === generation);
  }

  /**
   * The scene of a moment, if it is at hand.
   * @param {Moment} moment
   */
  sceneOf({ island, generation }) {
    return this.held(generation).find((scene) => scene.island === island) || null;
  }

  /**
   * A world that persists starts each generation at the time that the last one ended.
   * @type {(scene: Scene, tick: number, ticks: number) => Moment}
   */
  after({ island, generation, ticks: length, persists }, tick, ticks) {
    if (tick < length) return { island, generation, tick: tick + ticks };
    return { island, generation: generation + 1, tick: persists ? ticks : 0 };
  }

  get isAtEnd() {
    return !this.seeking && !this.queue.length && this.next.generation >= view.run.end;
  }

  step() {
    const scene = this.sceneOf(this.at);
    const next = scene ? this.after(scene, this.at.tick, 1) : { ...this.at, tick: this.at.tick + 1 };
    if (next.generation < view.run.end) this.seek(next);
  }

  /** After a fall in speed, the frames at hand are too far apart. */
  slowDown() {
    if (this.frame && !this.seeking) this.restart(this.after(this.frame.scene, this.frame.tick, view.speed));
  }

  /** @param {Frame} frame */
  show(frame) {
    const { scene, creature } = frame;
    for (const tile of [frame, ...frame.others]) windTo(tile.scene, tile.tick);
    if (creature) {
      const { ids, first } = scene.kinds[creature.kind];
      if (ids[creature.slot - first] !== creature.id) frame.creature = undefined; // a newborn has its slot
    }
    this.frame = frame;
    this.at = { island: frame.scene.island, generation: frame.scene.generation, tick: frame.tick };
    this.seeking = false;
    if (!frame.creature) this.chosen = -1;
  }

  /** Shows the next frame, if it has come. */
  advance() {
    const { generation, tick } = this.at;
    /**
     * After a rise in speed, some are skipped.
     * @param {Frame} frame
     */
    const isTooSoon = (frame) =>
      frame.scene.generation === generation && frame.tick < Math.min(tick + view.speed, frame.scene.ticks);
    while (this.queue.length && isTooSoon(this.queue[0])) this.queue.shift();
    const frame = this.queue.shift();
    if (frame) this.show(frame);
    this.fill();
  }

  /**
   * Moves on by whole generations, as fast as they come.
   * @param {number} now In milliseconds.
   */
  race(now) {
    if (this.seeking || this.at.generation >= view.run.end - 1) return;
    this.leap = now - this.soughtAt < LEAP_TIME ? this.leap + 1 : Math.ceil(this.leap / 2);
    this.seek({ generation: this.at.generation + this.leap, tick: 0 });
  }

  /** @type {(at: {island: number, generation: number}) => void} */
  noteProgress({ island, generation }) {
    this.progress = `Computing: island ${island} is at generation ${generation}`;
  }

  /** @type {(error: unknown, signal: AbortSignal) => void} */
  noteFailure(error, signal) {
    if (!signal.aborted) this.failure = messageOf(error);
  }

  get wantsMore() {
    if (this.seeking) return true;
    if (view.paused || view.fastForward) return false;
    return this.queue.length < FRAMES_AHEAD && this.next.generation < view.run.end;
  }

  async fill() {
    if (this.fetching || this.failure) return;
    const { signal } = this.requests;
    this.fetching = true;
    try {
      while (this.wantsMore && !signal.aborted) await this.fetchMore(signal);
    } catch (error) {
      this.noteFailure(error, signal);
    }
    if (!signal.aborted) this.fetching = false;
  }

  /**
   * The server must play a generation to its end to describe it, so it is asked while the one before plays.
   * @type {(generation: number, signal: AbortSignal) => void}
   */
  prepare(generation, signal) {
    if (generation >= view.run.end || (this.coming && this.coming.generation === generation)) return;
    const onProgress = (/** @type {{island: number, generation: number}} */ at) =>
      this.next.generation === generation && !this.queue.length && this.noteProgress(at);
    const scenes = fetchScenes(this.next.island, generation, [], { signal, onProgress });
    this.coming = { generation, scenes };
    scenes.catch(() => {}); // a failure is told when they are awaited
  }

  /** @param {AbortSignal} signal */
  async fetchMore(signal) {
    const { island, generation, tick } = this.next,
      { coming } = this,
      care = { signal, onProgress: this.noteProgress.bind(this) };
    const held = coming && coming.generation === generation ? await coming.scenes : this.held(generation);
    const scenes = await fetchScenes(island, generation, held, care),
      [scene] = scenes;
    if (signal.aborted) return;
    if (!this.seeking) this.prepare(generation + 1, signal);
    const slot = this.chosen < 0 ? -1 : slotAt(scene, tick, this.chosen);
    const wish = { tick, stride: view.speed, slot, isOne: this.seeking };
    const frames = await fetchFramesOfAll(scenes, wish, care);
    if (signal.aborted) return;
    Object.assign(this, {
      scenes,
      progress: "",
      next: this.after(scene, frames[frames.length - 1].tick, view.speed),
    });
    if (this.seeking) this.show(frames[0]);
    else this.queue.push(...frames);
  }
}
