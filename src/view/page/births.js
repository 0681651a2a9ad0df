// Who has each slot, in a generation with births within it.

/** @type {(kind: Kind, tick: number) => Kind} */
function kindAt({ births, ...kind }, tick) {
  if (!births) return kind;
  const founders = kind.ids.length - births.ticks.length,
    born = births.ticks.filter((first) => first <= tick).length;
  /**
   * A slot that has had no member is left empty.
   * @type {(first: number[], later: number[]) => number[]}
   */
  function bySlot(first, later) {
    const values = first.slice();
    for (let i = 0; births && i < born; i++) values[births.places[i]] = later[i];
    return values;
  }
  /** @param {number[]} members */
  const placed = (members) => bySlot(members.slice(0, founders), members.slice(founders));
  const alike = kind.radii.length < kind.count;
  return {
    ...kind,
    ids: placed(kind.ids),
    species: placed(kind.species),
    fitness: placed(kind.fitness),
    appearance: Object.fromEntries(Object.entries(kind.appearance).map(([name, all]) => [name, placed(all)])),
    radii: alike ? kind.radii : bySlot(kind.radii, births.radii),
    sights: alike ? kind.sights : bySlot(kind.sights, births.sights),
  };
}

/**
 * The scene after `tick` ticks, in which member i of a kind is in slot first + i.
 * @type {(scene: Scene, tick: number) => Scene}
 */
export function sceneAt(scene, tick) {
  const whole = scene.whole || scene;
  if (!whole.kinds.some(({ births }) => births)) return whole;
  return { ...whole, whole, kinds: whole.kinds.map((kind) => kindAt(kind, tick)) };
}
