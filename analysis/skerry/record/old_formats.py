"""What records of formats 1 and 2 left unsaid, since they kept each kind as it was typed. It is frozen."""

import copy
from collections.abc import Mapping
from typing import Any

from ..genomes import is_true, listed

CLASSIC_SENSES = [
    *({"sense": "nearest", "kind": kind} for kind in ("predator", "prey", "food")),
    {"sense": "energy"},
    {"sense": "velocity"},
    *({"sense": "density", "kind": kind} for kind in ("predator", "prey")),
    {"sense": "walls"},
]
OWN_SENSES = {
    "velocity": ["velocity x", "velocity y"],
    "walls": [f"walls {side}" for side in ("left", "right", "top", "bottom")],
}
LISTS = "senses", "diet", "attacks", "traits", "parts", "layers", "activations", "zones", "grows"
TRUTHS = "corpses", "recurrent", "outside", "blocked"
NAMES = "name", "kind", "kinds", "looks_like", "founders", "file", "output_dir"
OUTPUTS = {
    "direct": ["move x", "move y"],
    "signed": ["turn", "push"],
    "raw": ["push", "turn"],
    "difference": ["left", "right"],
    "actions": ["idle", *(f"move {angle}°" for angle in range(0, 360, 45)), "attack", "eat", "defend"],
}


def _typed_kind(config: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    kinds = config.get("kinds", {})
    kind: Mapping[str, Any] | None = next((k for k in listed(kinds) if k.get("name") == name), None)
    return kind or (kinds.get(name, {}) if isinstance(kinds, dict) else {})


def _input_labels(kind: Mapping[str, Any], sensors: str) -> list[str]:
    labels = []
    for sense in listed(kind.get("senses", CLASSIC_SENSES)):
        what = sense["sense"].lower()
        subject = sense.get("kind", "nothing") + " corpse" * is_true(sense.get("corpses"))
        if what == "nearest":
            polar = kind.get("sensors", sensors).lower() == "polar"
            labels += [
                f"{subject} {part}" for part in (["closeness", "angle"] if polar else ["x", "y", "closeness"])
            ]
        elif what in ("eye", "rays"):
            labels += [f"{subject} {what} {cell}" for cell in range(int(float(sense.get("cells", 9))))]
        else:
            labels += [f"{subject} density"] if what == "density" else OWN_SENSES.get(what, [what])
    return labels


def _output_labels(kind: Mapping[str, Any]) -> list[str]:
    motion = kind.get("motion", "direct").lower()
    return OUTPUTS.get(kind.get("steering", "signed").lower() if motion == "steer" else motion, [])


def format_1_labels(config: Mapping[str, Any], name: str) -> dict[str, list[str]]:
    kind = _typed_kind(config, name)
    return {"inputs": _input_labels(kind, config["sensors"]), "outputs": _output_labels(kind)}


def format_2_labels(
    config: Mapping[str, Any], name: str, stored: dict[str, list[str]]
) -> dict[str, list[str]]:
    """The classic inputs go by MoonAI's names, also the predators' for food, which are blind."""
    if "senses" in _typed_kind(config, name):
        return stored
    return stored | {"inputs": [label.replace("nothing ", "food ") for label in stored["inputs"]]}


def _set(parent: Any, path: str, value: Any, within_fitness: bool = False) -> None:
    """As --set does: a list's item goes by its name or its index, and an object is merged."""
    key, _, rest = (path, "", "") if within_fitness else path.partition(".")
    place: Any = key
    if isinstance(parent, list):
        named = [item.get("name") if isinstance(item, dict) else None for item in parent]
        place = named.index(key) if key in named else int(key)
    child = parent[place] if isinstance(parent, list) else parent.setdefault(key, {} if rest else None)
    if rest:
        _set(child, rest, value, key == "fitness")
    elif isinstance(value, dict) and isinstance(child, dict | list):
        for member in value:
            _set(child, member, value[member], key == "fitness")
    else:
        parent[place] = copy.deepcopy(value)


def _reaches(override: Mapping[str, Any], island: int) -> bool:
    ranges = [text.partition("-") for text in ",".join(map(str, listed(override["islands"]))).split(",")]
    return any(int(first) <= island <= int(last or first) for first, _, last in ranges if first)


def _classic_kinds(top: Mapping[str, Any]) -> list[dict[str, Any]]:
    kinds: list[dict[str, Any]] = [
        {
            "name": name,
            "count": top[f"{name}_count"],
            "speed": top[f"{name}_speed"],
            "diet": [{"kind": food, "reach": top[reach], "energy": top[f"energy_gain_from_{meal}"]}],
            "senses": copy.deepcopy(CLASSIC_SENSES),
        }
        for name, food, reach, meal in (
            ("predator", "prey", "attack_range", "kill"),
            ("prey", "food", "food_pickup_range", "food"),
        )
    ]
    del kinds[0]["senses"][2]["kind"]
    kinds.append({"name": "food", "count": top["food_count"], "respawn_rate": top["food_respawn_rate"]})
    for key, change in top.get("kinds", {}).items():
        _set(kinds, key, change)
    return kinds


def _retyped(key: str, value: Any) -> Any:
    """A value as format 3 would store it."""
    if key in LISTS:
        return [_retyped("kind" if key == "grows" else "", item) for item in listed(value)]
    if isinstance(value, dict):
        return {name: _retyped(name, member) for name, member in value.items()}
    if key in TRUTHS:
        return is_true(value)
    if key in NAMES or not isinstance(value, str):
        return value
    try:
        return float(value)
    except ValueError:
        return value.lower()


def _expanded(kind: Mapping[str, Any], top: Mapping[str, Any]) -> dict[str, Any]:
    implied = {"parts": "composite", "layers": "layers", "senses": "neat"}
    brain = next((brain for key, brain in implied.items() if kind.get(key)), "none")
    usual = {"brain": brain, "radius": 0, "motion": "direct", "breeding": "neat"}
    if kind.get("breeding") in ("spawn", "replace"):
        usual["rank_by"] = "total"
    if kind.get("breeding", "neat") in ("neat", "replace"):
        usual["survival_fraction"] = top["survival_fraction"]
    return usual | {"vision_range": top["vision_range"]} | dict(kind)


def island_settings(config: Mapping[str, Any], island: int) -> dict[str, Any]:
    """One island's config as format 3 has it, as far as this package reads it."""
    top = copy.deepcopy(dict(config))
    for override in listed(top.pop("overrides", [])):
        for path, value in override["set"].items() if _reaches(override, island) else ():
            _set(top, path, value)
    kinds = _classic_kinds(top) if "prey_count" in top else listed(top["kinds"])
    top = {key: value if key in ("schedule", "kinds") else _retyped(key, value) for key, value in top.items()}
    return top | {"kinds": [_expanded(_retyped("", kind), top) for kind in kinds]}
