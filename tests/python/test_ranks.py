"""Simulations under mpirun, where ranks may disagree, work alone, or share a communicator."""

import ctypes
import json
import os

import program
import pytest
import scripts
import skerry
from program import SMALL, digest
from skerry import library

WORLD = SMALL | {"islands": 2, "max_generations": 4}
START = f"""
import copy, os, pytest
from pathlib import Path
SEASON = {{"setting": "food_count", "generations": [2], "values": [5]}}
WORLD, rank = {WORLD!r}, int(os.environ.get("OMPI_COMM_WORLD_RANK") or os.environ["PMI_RANK"])

def digest_of(**arguments):
    with skerry.Simulation(WORLD, **arguments) as sim:
        sim.run()
        return f"{{sim.ranks}}:{{sim.digest}}"

def say(*words):
    Path(f"said.{{rank}}").write_text(" ".join(map(str, words)))
"""


def launch(folder, text, ranks=2, **options):
    """What each rank said."""
    scripts.run(folder, START + scripts.dedent(text), ranks=ranks, **options)
    return [path.read_text() for path in sorted(folder.glob("said.*"))]


@pytest.fixture(scope="module")
def right(tmp_path_factory):
    """The command line's digest, by seed."""
    folder = tmp_path_factory.mktemp("typed")
    return {seed: digest(program.run(folder / str(seed), WORLD | {"seed": seed})) for seed in (1, 2, 7)}


def test_ranks_that_disagree_are_refused_and_can_go_on(right, tmp_path):
    program.write_config(tmp_path / "0.json", WORLD)
    script = """
        for arguments, cause in [
            ({"seed": rank + 1, "output": "run"}, "seed is 1 on rank 0 but 2 on rank 1"),
            ({"islands": rank + 2}, "islands is 2 on rank 0 but 3 on rank 1"),
            ({"settings": {"kinds.prey.elites": 1 + rank}}, "elites is 1 on rank 0 but 2"),
            ({"settings": {"schedule": SEASON} if rank else {}}, "schedule"),
            ({"settings": {"log_interval": 1 + rank}}, "log_interval is 1"),
            ({"config": f"{rank}.json"}, "the config is 0.json on rank 0 but 1.json"),
            ({"config": WORLD if rank else "0.json"}, "but given in full on rank 1"),
            ({"output": f"run{rank}"}, "the output is .*run0 on rank 0"),
            ({"output": "run", "resume": bool(rank)}, "a resume is not given on rank 0"),
        ]:
            with pytest.raises(skerry.InputError, match=cause):
                skerry.Simulation(**{"config": WORLD} | arguments)
        assert not list(Path().glob("run*"))
        sim = skerry.Simulation(dict(reversed(WORLD.items())) if rank else WORLD)
        other = skerry.Simulation(WORLD)
        for call, cause in [
            (lambda: sim.run(1 + rank), "rank 0 runs 1 generations while rank 1 runs 2"),
            (lambda: sim.run(1, fitness=(lambda rows: None) if rank else None), "with a fitness function"),
            (lambda: sim.world(rank), "island 0 while rank 1 opens a world of island 1"),
            (lambda: (other if rank else sim).world(), "for another simulation"),
        ]:
            with pytest.raises(skerry.InputError, match=cause):
                call()
        sim.run()
        say(sim.digest)
    """
    assert launch(tmp_path, script) == [right[7]] * 2


def test_the_command_lines_ranks_are_compared_too(tmp_path):
    words = program.write_config(tmp_path / "c.json", WORLD), "--output", tmp_path / "run", "--seed"
    done = program.skerry(*words, 1, ":", "-np", 1, program.SKERRY, *words, 2, ranks=1, status=2)
    assert "seed is 1 on rank 0 but 2 on rank 1" in done.stderr and not (tmp_path / "run").exists()


def test_a_communicator_chooses_who_shares_a_run(right, tmp_path):
    script = """
        from mpi4py import MPI

        half = MPI.COMM_WORLD.Split(rank // 2)
        shared = digest_of(seed=1 + rank // 2, comm=half, output=f"run{rank // 2}")
        half.Free()
        for comm, cause in (MPI.COMM_NULL, "this rank among them"), (0, "must be a communicator"):
            with pytest.raises(skerry.InputError, match=cause):
                digest_of(comm=comm)
        alone = digest_of(comm=MPI.COMM_SELF)
        os.environ["SKERRY_MPI"] = "0"
        say(shared, alone, digest_of(seed=1 + rank % 2))
    """
    first, second, seventh = right.values()
    assert launch(tmp_path, script, ranks=3) == [
        f"2:{first} 1:{seventh} 1:{first}",
        f"2:{first} 1:{seventh} 1:{second}",
        f"1:{second} 1:{seventh} 1:{first}",
    ]
    program.skerry("replay", tmp_path / "run0", "--island", 1)
    (lone,) = json.loads(program.attributes(tmp_path / "run1")["launches"])
    assert lone["threads"] <= max(os.cpu_count() // 3, 1)  # it leaves the other ranks their cores


def test_one_rank_alone_reads_replays_draws_and_starts_workers(right, tmp_path):
    script = """
        import joblib, multiprocessing
        from concurrent.futures import ThreadPoolExecutor

        def in_worker():
            return digest_of()

        for output in None, "run":
            with skerry.Simulation(WORLD, output=output) as sim:
                sim.run(1)
                twin = copy.deepcopy(sim)
                sim.run()
                if rank == (output is None):
                    twin.run()
                    assert len(sim.table("generations")) == 16
                    assert twin.digest == sim.digest and twin.ranks == 1
        if rank == 0:
            assert len(sim.behaviour(1, 1, "prey")) == 1 and len(sim.response("prey", "food", cells=2)) == 4
            with multiprocessing.get_context("fork").Pool(1) as pool:
                forked = pool.apply(in_worker)
            if os.fork() == 0:
                raise SystemExit
            assert os.wait()[1] == 0
            with pytest.raises(skerry.InputError, match="the thread that started MPI"):
                ThreadPoolExecutor().submit(digest_of).result()
            say(forked, *joblib.Parallel(2)([joblib.delayed(in_worker)()]))
    """
    assert launch(tmp_path, script) == [f"1:{right[7]} 1:{right[7]}"]


@pytest.mark.parametrize("start", ["", "from mpi4py import MPI"])
def test_a_call_that_needs_ranks_which_have_ended_fails_with_the_cause(tmp_path, start):
    script = f"""
        {start}
        sim = skerry.Simulation(WORLD)
        sim.run(1)
        for call in [sim.world, sim.close] if rank == 0 else []:
            with pytest.raises(skerry.InputError, match="while rank 1 has ended") as failure:
                call()
            say(failure.value)
    """
    assert launch(tmp_path, script)[0].startswith("rank 0 closes the simulation while")


def test_unsaved_rows_come_from_all_ranks_or_the_read_fails(right, tmp_path):
    script = """
        sim = skerry.Simulation(WORLD, output="run")
        skerry.library.load().skerry_run(sim._handle, 4)  # as a C program does, with no save
        with pytest.raises(skerry.InputError, match="rank 0 reads .* while rank 1 opens a world"):
            sim.world() if rank else sim.digest
        say(sim.digest)
    """
    assert launch(tmp_path, script) == [right[7]] * 2


def test_a_record_too_large_for_every_rank_is_read_by_all_together(tmp_path):
    script = """
        import resource

        long = {"tick_log_enabled": True, "generation_ticks": 20000, "stop_on_extinction": False}
        still = {"tick_log_interval": 1, "energy_drain_per_tick": 0, "attack_range": 0.001}
        sim = skerry.Simulation(WORLD | long | still, threads=1)
        resource.setrlimit(resource.RLIMIT_DATA, (8 * 10**8, -1))
        sim.run(1)
        assert rank or sim.digest
        sim.run(2)
        with pytest.raises(skerry.InputError, match="still with the ranks"):
            sim.world() if rank else sim.digest
        say(*sim.table("generations").generation)
    """
    said = launch(tmp_path, script, env={"OPENBLAS_NUM_THREADS": "1"})
    assert said == ["0 0 0 0 1 1 1 1 2 2 2 2"] * 2


def test_sigusr1_on_one_rank_stops_and_closes_the_run_on_all(tmp_path):
    script = """
        import signal

        def fitness(rows):
            if rank == 1 and rows.generation[0] == 2:
                os.kill(os.getpid(), signal.SIGUSR1)

        try:
            with skerry.Simulation(WORLD | {"max_generations": 0}, output="run") as sim:
                sim.run(fitness=fitness)
        except skerry.Stopped:
            say(sim.generation)
            raise SystemExit(75)
    """
    said = launch(tmp_path, script, status=75)
    assert said == [str(len(skerry.open_run(tmp_path / "run").span))] * 2
    assert json.loads((tmp_path / "run/status.json").read_text())["state"] == "stopped"


def test_sigusr1_between_runs_on_one_rank_stops_the_next_run_on_all(tmp_path):
    script = """
        import signal

        with pytest.raises(skerry.Stopped), skerry.Simulation(WORLD, output="run") as sim:
            sim.run(1)
            if rank == 1:
                signal.raise_signal(signal.SIGUSR1)
            sim.run(1)
        say(sim.generation)
    """
    assert launch(tmp_path, script) == [str(len(skerry.open_run(tmp_path / "run").span))] * 2
    assert "stopped (signal)" in program.skerry("status", tmp_path / "run").stdout


def test_the_options_of_a_program_built_with_another_header_are_refused():
    options = library.Options(size=library.Options.comm.offset, config=b"classic")
    with pytest.raises(skerry.InputError, match="size must be .* build the program against"):
        library.load().skerry_open(options, ctypes.c_void_p())
