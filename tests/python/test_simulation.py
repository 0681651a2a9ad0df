"""skerry.Simulation against the command line."""

import gc
import json
import os
import shutil
import signal
import threading
import time

import numpy as np
import pandas as pd
import program
import pytest
import scripts
import skerry
from program import SMALL, digest, digests

LOOP = """
    import os, time, h5py
    def on_file():
        with h5py.File("run/run.h5") as file:
            return file.attrs["end_generation"]
    sim = skerry.Simulation(SMALL, output="run")
    def loop():
        sim.run(1)
        while on_file() == sim.generation:
            sim.run(1)
"""
WORLD = SMALL | {"islands": 3, "diversity_interval": 4, "kinds": {"prey": {"traits": {"name": "hue"}}}}


@pytest.fixture(scope="module")
def typed(tmp_path_factory):
    return program.run(tmp_path_factory.mktemp("typed") / "run", WORLD)


def test_in_memory_it_has_the_command_lines_digest_and_tables(typed, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    record = skerry.open_run(typed)
    with skerry.Simulation(WORLD) as sim:
        assert sim.generation == 0 and sim.table("generations").empty
        sim.run(5)
        assert (sim.generation, sim.finished) == (5, False) and sim.digest != digest(typed)
        sim.run()
        assert (sim.generation, sim.finished, sim.digest) == (12, True, digest(typed))
        assert sorted(sim.tables) == record.tables and (sim.seed, sim.config) == (7, record.config)
        for name in set(sim.tables) - {"timing"}:
            pd.testing.assert_frame_equal(sim.table(name), record.table(name))
        choice = {"generations": -1, "islands": 2, "kinds": "prey", "birth": "clone"}
        kept = sim.table("population", **choice)
        pd.testing.assert_frame_equal(sim.columns("species"), record.columns("species"), check_like=True)
        assert list(sim.champion("prey").edges(data=True)) == list(record.champion("prey").edges(data=True))
        assert skerry.figures.fitness(sim).axes
    pd.testing.assert_frame_equal(kept, record.table("population", **choice))
    assert len(kept) and not list(tmp_path.iterdir()) and capfd.readouterr() == ("", "")


def test_a_name_a_path_and_a_dict_are_one_config_and_settings_are_those_of_set(tmp_path):
    path = program.ROOT / "configs/arms-race.json"
    sets = ["--set", "mutation_rate=0.2", "--set", "kinds.prey.elites=3", "--set", "boundary_mode=clamp"]
    sets += ["--set", "generation_ticks=30", "--set", "stop_on_extinction=false"]
    program.skerry(path, "--seed", 2**64 - 1, "--islands", 2, "-g", 2, *sets, "--output", tmp_path)
    settings = {"mutation_rate": 0.2, "kinds": {"prey": {"elites": np.int64(3)}}, "boundary_mode": "clamp"}
    settings |= {"generation_ticks": 30, "stop_on_extinction": False}
    for config in "arms-race", path, json.loads(path.read_text()):
        sim = skerry.Simulation(config, seed=2**64 - 1, islands=2, settings=settings)
        sim.run(2)
        assert sim.digest == digest(tmp_path) and sim.seed == 2**64 - 1


def test_its_folder_is_readable_between_runs_and_resumes_either_way(typed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sim = skerry.Simulation(WORLD | {"max_generations": 2}, output="out")
    monkeypatch.chdir("/")
    out = tmp_path / "out"
    sim.run(4)
    assert skerry.open_run(out).span == range(4) and sim.digest == digest(out)
    with pytest.raises(skerry.SimulationError, match="another"):
        skerry.Simulation(output=out, resume=True)
    del sim
    gc.collect()
    program.skerry("run", "--resume", out, "-g", 7)
    with skerry.Simulation(output=out, resume=True) as sim:
        assert sim.generation == 7
        sim.run(5)
    assert digests(out) == digests(typed) and not (out / "parts").exists()
    assert len(sim.generations) == 12 * 3 * 2
    branch = skerry.Simulation(start_from=f"{out}@9")
    branch.run()
    pd.testing.assert_frame_equal(branch.generations, sim.table("generations", range(9, 12)))
    assert branch.ancestry(branch.champion("prey").graph["id"])["birth"].iloc[-1] == "founder"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"config": "arms-rase"}, "arms-rase"),
        ({"config": 3}, "the config is 3"),
        ({"config": None}, "needs a config"),
        ({"config": {"mutation_rate": 3}}, "mutation_rate is 3, but must be between 0 and 1"),
        ({"config": {"mutation_rate": {1}}}, "cannot hold {1}"),
        ({"settings": {"mutaton_rate": 0}}, "the nearest is mutation_rate"),
        ({"seed": -1}, "seed is -1"),
        ({"threads": 2**32 + 1}, "threads is 4294967297"),
        ({"backend": "gpu"}, "must be auto, cpu, cuda or reference"),
        ({"resume": True}, "give its folder"),
        ({"output": "a\0b"}, "null character"),
    ],
)
def test_bad_input_is_an_exception_that_names_it(arguments, cause):
    with pytest.raises(skerry.InputError, match=cause):
        skerry.Simulation(**{"config": SMALL} | arguments)


def test_bad_calls_leave_it_usable_until_it_is_closed():
    sim = skerry.Simulation(SMALL)
    for generations in -1, 2.5, 2**32 + 1, 2**31 - 1:
        with pytest.raises(skerry.InputError, match="generations is"):
            sim.run(generations)
    with pytest.raises(skerry.RecordError, match="choose from generations, population"):
        sim.table("archive")
    sim.run(1)
    sim.close()
    sim.close()
    with pytest.raises(skerry.InputError, match="closed"):
        sim.run(1)
    assert sim.generation == 1


def test_ctrl_c_cuts_a_long_generation_short_and_the_run_goes_on():
    endless = SMALL | {"generation_ticks": 10**7, "energy_drain_per_tick": 0, "stop_on_extinction": False}
    for config in endless | {"episodes": 50}, SMALL | {"max_generations": 0}:
        sim = skerry.Simulation(config, threads=1)
        threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
        began = time.monotonic()
        with pytest.raises(KeyboardInterrupt):
            sim.run()
        assert time.monotonic() - began < 5 and bool(sim.generation) == ("episodes" not in config)
    sim.run(3)
    unbroken = skerry.Simulation(config)
    unbroken.run(sim.generation)
    assert sim.digest == unbroken.digest and signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_stop_file_is_an_exception(tmp_path):
    sim = skerry.Simulation(SMALL, output=tmp_path)
    (tmp_path / "STOP").touch()
    with pytest.raises(skerry.Stopped):
        sim.run()
    sim.run()
    assert sim.finished


def test_the_bar_counts_this_calls_generations(capsys):
    sim = skerry.Simulation(SMALL)
    sim.run(2)
    sim.run(3, progress=True)
    last = capsys.readouterr().err.split("\r")[-1]
    assert "3/3" in last and "prey=" in last and "food" not in last


def test_under_mpirun_each_rank_has_the_whole_result(typed, tmp_path):
    script = f"""
        from pathlib import Path
        for output in None, "out":
            with skerry.Simulation({WORLD!r}, output=output) as sim:
                sim.run(5)
                sim.run()
                said = f"{{sim.ranks}} {{sim.digest}} {{len(sim.generations)}}"
                Path(f"{{output}}.{{sim.rank}}").write_text(said)
    """
    scripts.run(tmp_path, script, ranks=2)
    said = [path.read_text() for path in tmp_path.glob("*.[01]")]
    assert said == [f"2 {digest(typed)} 72"] * 4 and digests(tmp_path / "out") == digests(typed)


def test_the_cuda_backend_gives_the_same_digest(typed, tmp_path):
    script = f"sim = skerry.Simulation({WORLD!r}, backend='cuda'); sim.run(5); sim.run(); print(sim.digest)"
    done = scripts.run(tmp_path, script, program.emulated_library())
    assert done.stdout.strip() == digest(typed)


def test_without_the_library_the_error_says_how_to_get_it(tmp_path):
    done = scripts.run(tmp_path, "skerry.Simulation(SMALL)", {"SKERRY_LIBRARY": "/nowhere.so"}, status=1)
    assert "pip install the whole repository" in done.stderr


@pytest.mark.parametrize("variable", ["PATH", "SKERRY_PROGRAM"])
def test_the_package_alone_finds_the_library_that_was_installed_with_the_program(typed, tmp_path, variable):
    shutil.copytree(program.ROOT / "analysis/skerry", tmp_path / "skerry")
    for folder, name in ("bin", "skerry"), ("lib64", "libskerry.so.0"):
        (tmp_path / "prefix" / folder).mkdir(parents=True)
        shutil.copy(program.BUILD / name, tmp_path / "prefix" / folder)
    place = tmp_path / "prefix/bin" / ("" if variable == "PATH" else "skerry")
    script = f"print(len(skerry.open_run({str(typed)!r}).replay(every=1000)), skerry.library.load())"
    done = scripts.run(tmp_path, script, {"SKERRY_LIBRARY": "", variable: str(place)})
    assert done.stdout.startswith("26 ") and "prefix/lib64" in done.stdout


def test_in_memory_behaviour_comes_from_logged_ticks_or_asks_for_an_output(tmp_path):
    logged = SMALL | {"tick_log_enabled": True, "tick_log_interval": 10, "max_generations": 2}
    asked = {"generations": [0, 1], "measures": "density", "every": 20}
    replayed = skerry.open_run(program.run(tmp_path / "run", logged | {"tick_log_enabled": False}))
    with skerry.Simulation(logged) as sim:
        sim.run()
        pd.testing.assert_frame_equal(sim.behaviour(**asked), replayed.behaviour(**asked))
        with pytest.raises(skerry.RecordError, match="needs a simulation with an `output`"):
            sim.behaviour(1)


def test_a_loop_of_short_runs_puts_off_saving_but_is_never_read_stale(tmp_path):
    readers = """
    import copy
    def forked():
        if not os.fork():
            os._exit(0)
    def waited():
        while on_file() < sim.generation:
            time.sleep(0.05)
    def judged():
        done = sim.generation
        sim.run(1, fitness=lambda rows: None if sim.span.stop == done else 1 / 0)
    def branched():
        assert skerry.Simulation(start_from="run").generation == sim.generation
    opened = lambda: skerry.open_run("run/../run")
    tabled, copied = lambda: sim.generations, lambda: copy.copy(sim)
    for read in opened, tabled, copied, forked, judged, branched, sim.save, waited:
        loop()
        read()
        assert on_file() == sim.generation, read
    loop()
    print(sim.generation, sim.digest)
    """
    done, results = scripts.run(tmp_path, LOOP + readers).stdout.split()
    assert skerry.open_run(tmp_path / "run").span == range(int(done)) and digest(tmp_path / "run") == results
