// What the server sends (api.c, history.c and picture.c). Lengths are in the config's units.

interface Run {
  name: string;
  seed: string;
  state: "config" | "running" | "ended";
  islands: number;
  /** Of the landscape that the islands make, row by row; 0 if they make none. */
  columns: number;
  /** Generations from `first` up to `end` can be shown, and the record holds those before `recorded`. */
  first: number;
  recorded: number;
  end: number;
  fps: number;
}

/** A table of columns, with a row per population and generation. */
type Standings = Record<"generation" | "island" | "kind" | "worst" | "mean" | "best", number[]>;

interface Archipelago {
  standings: Standings;
  /** The last before the generation asked for, an entry per migrant. Its generation is -1 if there was none. */
  migration: { generation: number; from: number[]; to: number[]; kind: number[] };
}

/** It fills `width` inputs. Angles are in radians, from the heading. */
interface Sense {
  name: string;
  drawing: "none" | "arrow" | "wedges" | "beams" | "ranges";
  /** The kind that it looks at, or -1, and whether at its corpses. */
  kind: number;
  corpses: boolean;
  input: number;
  width: number;
  /** The angle of the first ray, or of the middle of an eye's first cell, and from each to the next. */
  first: number;
  step: number;
  /** How far it reaches, or 0 for as far as its creature sees. */
  range: number;
}

/** A disc or, with a radius of 0, a rectangle, about its centre. */
interface Zone {
  x: number;
  y: number;
  radius: number;
  width: number;
  height: number;
  /** It is all of the world but that shape. */
  outside: boolean;
  effect: "blocks" | "grows" | "hinders";
}

interface Kind {
  name: string;
  thinks: boolean;
  hunts: boolean;
  /** Its slots. */
  first: number;
  count: number;
  /** For each slot, or one for all. A radius of 0 is a point. */
  radii: number[];
  sights: number[];
  /** For each member, where traits have these names. Colours are from 0 to 255. */
  appearance: Partial<Record<"shape" | "red" | "green" | "blue", number[]>>;
  // The rest is only for a kind that thinks.
  steers: boolean;
  senses: Sense[];
  outputs: string[];
  // As at the generation's end. Member i is in slot first + i.
  worst: number;
  mean: number;
  best: number;
  members: number;
  speciesCount: number;
  ids: number[];
  species: number[];
  fitness: number[];
  /** The members born within the generation, who come last in the lists. A place counts from `first`. */
  births?: Births;
}

interface Births extends Record<"ticks" | "places" | "radii" | "sights", number[]> {
  // The page adds these; see births.js.
  lists?: [number[], number[]][];
  born?: number;
}

/** One generation of one island. */
interface Scene {
  island: number;
  generation: number;
  ticks: number;
  width: number;
  height: number;
  slots: number;
  walls: boolean;
  persists: boolean;
  zones: Zone[];
  barriers: Record<"x1" | "y1" | "x2" | "y2", number>[];
  kinds: Kind[];
  /** The page adds this: the tick that the lists of members stand at; see births.js. */
  tick?: number;
}

/** Nodes are numbered inputs, bias, hidden nodes, outputs. Links are ordered by the node that they feed. */
interface Network {
  inputs: number;
  hidden: number;
  outputs: number;
  from: number[];
  to: number[];
  weights: number[];
}

interface Creature {
  slot: number;
  kind: number;
  id: number;
  born: number;
  birth: string;
  origin: number;
  nodes: number;
  links: number;
  traits: { name: string; value: number }[];
  network: Network;
}

interface Vitals {
  fate: string;
  energy: number;
  meals: number;
  age: number;
  /** Only of a kind that can be attacked. */
  health?: number;
  /** Of its network's nodes, given what it senses now. The dead have none. */
  values: number[];
}

/** A map or a scent. */
interface Shades {
  role: "scent" | "food" | "hindrance" | "soil";
  /** The first kind that marks the map, or -1. */
  kind: number;
  cols: number;
  /** One for each cell, row by row, from 0 to 9; or none, where all would be 0. */
  digits: string;
}

/** A scene after `tick` ticks. picture.h describes the arrays. */
interface Frame {
  scene: Scene;
  tick: number;
  alive: number[];
  x: Uint32Array;
  y: Uint32Array;
  heading: Uint16Array;
  state: Uint8Array;
  level: Uint8Array;
  /** For each thing that has walked off this tile: its slot, and the tiles across and down that it has gone. */
  strays: number[];
  /** For each traveller that is here in the next tick: its kind, x and y. */
  arriving: number[];
  /** The page adds this: the same moment on the landscape's other tiles, where it is shown whole. */
  others: Frame[];
  maps?: Shades[];
  /** Of the selected creature. */
  creature?: Creature;
  vitals?: Vitals;
}

interface Moment {
  island: number;
  generation: number;
  tick: number;
}

/** Draws things, in the canvas's own pixels. A colour is 0xRRGGBB. */
interface Renderer {
  mark(shape: number, x: number, y: number, radius: number, heading: number, colour: number): void;
  finish(): void;
}

/** A world's point x is at left + x * scale, in the canvas's own pixels. */
interface Lens {
  scale: number;
  left: number;
  top: number;
}

type Ink = CanvasRenderingContext2D;
