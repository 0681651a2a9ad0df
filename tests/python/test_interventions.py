"""Removing creatures and introducing genomes, from Python and by a schedule."""

import program
import pytest
import skerry
from program import digest

EYES = {"speed": 2, "senses": [{"sense": "nearest", "kind": "grass"}]}
POND = {
    "seed": 4,
    "islands": 2,
    "grid_width": 200,
    "grid_height": 200,
    "generation_ticks": 20,
    "max_generations": 6,
    "kinds": [
        {"name": "grass", "count": 80, "respawn_rate": 0.2},
        {
            "name": "newt",
            "count": 20,
            "breeding": "spawn",
            "max_count": 200,
            "spawn_interval": 15,
            "spawn_cost": 30,
            "diet": [{"kind": "grass", "reach": 6, "energy": 9}],
            **EYES,
        },
        {"name": "pike", "count": 0, "breeding": "spawn", "max_count": 4, **EYES},
        {"name": "snail", "count": 6, **EYES},
    ],
}


def living(sim, kind, island=0):
    state = sim.world(island).state(kind)
    return set(state["id"][state["alive"] == 1].tolist())


def test_calls_and_a_schedule_do_the_same_and_both_replay(tmp_path):
    with skerry.Simulation(POND, output=tmp_path / "called") as sim:
        assert sim.remove("newt", fraction=0.25) == 10
        sim.run(3)
        before, champion = living(sim, "newt"), sim.champion("newt")
        assert sim.remove("newt", ids=sorted(before)[:2]) == 2 and len(living(sim, "newt")) == len(before) - 2
        assert sim.introduce("pike", champion, 3, island=1) == 3 and sim.introduce("snail", count=2) == 4
        assert len(living(sim, "pike", 1)) == 3 and not living(sim, "pike")
    program.skerry("run", "--resume", tmp_path / "called")
    skerry.save_genomes(champion, tmp_path / "newt.json")
    schedule = [
        {"remove": "newt", "fraction": 0.25, "generations": 0},
        {"remove": "newt", "ids": sorted(before)[:2], "generations": 3},
        {
            "introduce": "pike",
            "genomes": str(tmp_path / "newt.json"),
            "count": 3,
            "islands": 1,
            "generations": 3,
        },
        {"introduce": "snail", "count": 2, "generations": 3},
    ]
    listed = program.run(tmp_path / "listed", POND | {"schedule": schedule}, ranks=2)
    assert digest(listed) == digest(tmp_path / "called")
    (tmp_path / "newt.json").unlink()
    run = skerry.open_run(listed)
    removed, introduced = (run.interventions.query(f"action == '{act}'") for act in ("removed", "introduced"))
    assert set(removed.id) == set(run.population.query("death == 'culled'").id) and len(removed) == 12
    assert set(run.births.query("kind == 'pike' and birth == 'founder'").id) == set(
        introduced.query("kind == 'pike'").id
    )
    for record in listed, tmp_path / "called":
        program.skerry("replay", record, "-g", 2, "--count", 3, "--island", 1, "--output", f"{record}.again")


def test_a_branch_does_a_new_intervention_at_once_and_an_inherited_one_no_second_time(tmp_path):
    cull = [{"remove": "newt", "fraction": 0.5, "generations": 3}]
    plain, culled = (
        program.run(tmp_path / "plain", POND),
        program.run(tmp_path / "culled", POND | {"schedule": cull}),
    )
    expected = list(skerry.open_run(culled).generations.query("generation >= 3").state_hash)
    for parent, settings in (plain, {"schedule": cull}), (culled, {}):
        sim = skerry.Simulation(start_from=f"{parent}@3", settings=settings)
        sim.run()
        assert list(sim.generations.state_hash) == expected


def test_founders_beyond_the_room_wait_for_it():
    sim = skerry.Simulation(POND, islands=1)
    assert sim.introduce("pike", count=6) == 6 and len(living(sim, "pike")) == 4
    sim.run(1)
    sim.remove("pike", 1)
    sim.run(1)
    assert (
        len(living(sim, "pike")) == 2
        and list(sim.births.query("kind == 'pike'").generation) == [0] * 4 + [1] * 2
    )


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda sim: sim.remove("snail", 0.5), "must be a kind that persists"),
        (lambda sim: sim.remove("newts", 0.5), "the nearest is newt"),
        (lambda sim: sim.remove("newt", 1.5), "between 0 and 1"),
        (lambda sim: sim.remove("newt", ids=[0, 10**6]), "has the id 1000000, so none was removed"),
        (lambda sim: sim.introduce("grass", count=1), "must be a kind with a brain"),
        (lambda sim: sim.introduce("newt"), "give genomes"),
        (lambda sim: sim.introduce("newt", 5), "pass count="),
        (lambda sim: sim.introduce("newt", "no-such.json"), "no-such.json"),
    ],
)
def test_a_call_that_is_refused_changes_nothing(call, words):
    sim, plain = skerry.Simulation(POND), skerry.Simulation(POND)
    with pytest.raises(skerry.InputError, match=words):
        call(sim)
    sim.run(1)
    plain.run(1)
    assert sim.digest == plain.digest
