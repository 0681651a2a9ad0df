"""Past a limit, or past the memory at hand, the answer is a refusal, under a cap of 1 GB."""

import json
import resource

import pytest
from program import SMALL, digest, run, skerry


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))  # a runaway ends here


def overrides(count, change):
    return [{"islands": island, "set": change} for island in range(count)]


RING = [[island, island + 1] for island in range(4000)]
CASES = {
    "bytes": (lambda: " " * (16 << 20) + "{}", "larger than 16 MiB"),
    "values": (lambda: '{"overrides": [' + "1," * 8_000_000 + "1]}", "more than 1000000 values"),
    "config values": (lambda: {"overrides": [1] * 999_000}, "more than 300000 values"),
    "keys": (lambda: {"kinds": {f"k{i}": 1 for i in range(500_000)}}, "more than 10000 keys"),
    "nesting": (lambda: '{"a":' * 10**6, "nested more than 32"),
    "creatures": (lambda: {"prey_count": 2**24 + 1}, "from 1 to 16777216"),
    "kinds": (lambda: {"kinds": [{"name": f"k{i}", "count": 1} for i in range(10**4)]}, "more than 8"),
    "islands": (lambda: {"islands": 65537}, "from 0 to 65536"),
    "ticks": (lambda: {"generation_ticks": 10**7 + 1}, "from 1 to 10000000"),
    "groups": (lambda: {"islands": 65536, "overrides": overrides(60000, {"elites": 2})}, "more than 2048"),
    "copies": (
        lambda: {"islands": 4001, "migration": {"edges": RING}, "overrides": overrides(2000, {"elites": 2})},
        "more than 300000 values",
    ),
    "bad overrides": (lambda: {"islands": 65536, "overrides": [1] * 299_000}, "an override must be like"),
    "bad meals": (lambda: {"kinds": {"prey": {"diet": [{"kind": "x"}] * 149_000}}}, "no such kind"),
    "memory for creatures": (lambda: {"prey_count": 5 * 10**6}, "of memory per rank, but 1 GB is at hand"),
    "memory for islands": (lambda: {"islands": 65536}, "of memory per rank"),
    "memory for episodes": (lambda: {"episodes": 65536, "islands": 4}, "of memory per rank"),
    "memory for ticks": (lambda: {"generation_ticks": 10**7, "tick_log_enabled": True}, "of memory per rank"),
}


@pytest.mark.parametrize("case", CASES)
def test_too_much_is_refused_by_name(tmp_path, case):
    make, message = CASES[case]
    config = make()
    (tmp_path / "c.json").write_text(config if isinstance(config, str) else json.dumps(config))
    assert message in skerry("c.json", "-g", 1, status=2, cwd=tmp_path, preexec_fn=capped).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["c.json"]


def test_each_of_1024_islands_may_have_its_own_settings(tmp_path):
    changes = [{"islands": i, "set": {"prey_speed": 1 + i / 1024}} for i in range(1024)]
    world = SMALL | {"islands": 1024, "overrides": changes, "max_generations": 1}
    folder = run(tmp_path / "run", world, "--threads", 1, preexec_fn=capped)
    shown = skerry("check", folder / "config.json", "--island", 512).stdout
    assert json.loads(shown)["prey_speed"] == 1.5 and digest(folder)


@pytest.mark.parametrize("solid", [False, True])
@pytest.mark.parametrize("sight", [1e-6, 1e9])
@pytest.mark.parametrize("sides", [(1e9, 1e9), (1e-6, 1e-6), (1e9, 1e-6)])
def test_a_huge_or_tiny_world_or_sight_plays_as_on_the_plain_backend(tmp_path, sides, sight, solid):
    world = SMALL | {"grid_width": sides[0], "grid_height": sides[1], "vision_range": sight}
    world |= {"max_generations": 2, "kinds": {"prey": {"radius": 1, "solid": True} if solid else {}}}
    fast = run(tmp_path / "fast", world, "--threads", 1, preexec_fn=capped)
    assert digest(fast) == digest(run(tmp_path / "plain", world, "--backend", "reference"))
