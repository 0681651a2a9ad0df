"""Simulations under forks, threads and signals."""

import json
import os
import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import h5py
import program
import pytest
import scripts
import skerry
from program import SMALL, digest

WORLD = SMALL | {"islands": 2, "checkpoint_interval": 2}


@pytest.fixture(scope="module")
def right(tmp_path_factory):
    return digest(program.run(tmp_path_factory.mktemp("typed") / "run", WORLD))


def run_script(folder, text, **options):
    start = f"import os, signal, sys\nWORLD = {WORLD!r}\n"
    return scripts.run(folder, start + scripts.dedent(text), **options)


def test_forked_workers_run_after_their_parent_has_used_threads(right, tmp_path):
    script = """
        import multiprocessing

        def fresh(_):
            sim = skerry.Simulation(WORLD, threads=2)
            sim.run()
            return sim.digest

        def inherited(_):
            world.step(5)
            begun.run()
            return begun.digest

        begun = skerry.Simulation(WORLD, threads=2)
        begun.run(3)
        world = begun.world()
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(*pool.map(fresh, [0, 1]), pool.apply(inherited, [0]), fresh(0), begun.generation)
    """
    assert run_script(tmp_path, script).stdout.split() == [right] * 4 + ["3"]


def test_a_child_neither_ends_nor_holds_nor_writes_its_parents_run(right, tmp_path):
    script = """
        sim = skerry.Simulation(WORLD, output="run")
        sim.run(3)
        then, (wait, wake) = sim.digest, os.pipe()
        if os.fork() == 0:
            sys.exit()
        assert os.wait()[1] == 0 and os.path.isdir("run/parts")
        if os.fork() == 0:
            os.close(wake)
            os.read(wait, 1)
            assert sim.digest == then and sim.world().tick == 0
            try:
                sim.run(1)
            except skerry.InputError as error:
                print(error)
            sim.close()
            sys.exit()
        sim.run(3)
        sim.close()
        with skerry.Simulation(output="run", resume=True) as sim:
            sim.run(3)
            os.close(wake)
            assert os.wait()[1] == 0
            sim.run()
    """
    assert "the simulation is its parent's" in run_script(tmp_path, script).stdout
    assert digest(tmp_path / "run") == right


def test_a_fitness_function_may_fork_and_its_children_keep_their_own_signals(right, tmp_path):
    script = """
        import multiprocessing

        def fitness(rows):
            with multiprocessing.get_context("fork").Pool(2) as pool:  # it ends its workers by SIGTERM
                pool.map(abs, rows.meals)
            if os.fork() == 0:
                sys.exit(3)
            assert os.waitstatus_to_exitcode(os.wait()[1]) == 3

        with skerry.Simulation(WORLD, output="run", threads=2) as sim:
            sim.run(1, fitness=fitness)
            sim.run()
    """
    run_script(tmp_path, script)
    assert digest(tmp_path / "run") == right


def test_threads_run_replay_and_fail_each_by_itself(right, tmp_path):
    def job(n):
        with pytest.raises(skerry.InputError, match=f"mutation_rate is {n + 2},"):
            skerry.Simulation(WORLD | {"mutation_rate": n + 2})
        with skerry.Simulation(WORLD, output=tmp_path / str(n) if n else None, threads=1) as sim:
            sim.run()
            assert n == 0 or len(sim.replay(3, every=20))
            return sim.digest

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(job, range(6))) == [right] * 6


def test_threads_may_share_a_simulations_tables_and_a_world():
    sim = skerry.Simulation(WORLD | {"stop_on_extinction": False})
    sim.run(3)
    world, alone = sim.world(), sim.world()
    tables = {name: sim.table(name) for name in ("population", "generations", "species")}

    def job(name):
        world.step()
        return sim.table(name).equals(tables[name])

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(job, list(tables) * 15))
    alone.step(45)
    assert list(world.state("prey")["x"]) == list(alone.state("prey")["x"])


def test_a_running_simulation_refuses_its_callback_and_other_threads(right):
    sim, refused = skerry.Simulation(WORLD), []

    def meddle():
        for call in sim.close, sim.run, sim.world, lambda: sim.digest, lambda: sim.table("generations"):
            with pytest.raises(ValueError, match="is running"):
                call()
            refused.append(call)

    def fitness(rows):
        meddle()
        other = threading.Thread(target=meddle)
        other.start()
        other.join()
        skerry.Simulation(SMALL).run(1)

    sim.run(1, fitness={"prey": fitness})
    sim.run()
    assert len(refused) == 20 and sim.digest == right


def test_the_interpreter_may_end_while_a_daemon_thread_runs(tmp_path):
    script = """
        import threading

        sim, begun = skerry.Simulation(WORLD | {"max_generations": 0}, threads=1), threading.Event()
        threading.Thread(target=lambda: sim.run(fitness=lambda rows: begun.set()), daemon=True).start()
        begun.wait()
    """
    assert run_script(tmp_path, script).stderr == ""


@pytest.mark.parametrize(
    ("name", "status"), [("SIGUSR1", 75), ("SIGTERM", -signal.SIGTERM), ("SIGHUP", -signal.SIGHUP)]
)
def test_a_signal_saves_the_run_first(right, tmp_path, name, status):
    script = f"""
        def fitness(rows):
            if rows.generation[0] == 5:
                os.kill(os.getpid(), signal.{name})

        signal.signal(signal.SIGHUP, signal.SIG_DFL)
        try:
            with skerry.Simulation(WORLD | {{"checkpoint_interval": 0}}, output="run") as sim:
                sim.run(fitness=fitness)
        except skerry.Stopped:
            sys.exit(75)
    """
    run_script(tmp_path, script, status=status)
    saved = json.loads((tmp_path / "run/status.json").read_text())["checkpoint_generation"]
    assert saved == len(skerry.open_run(tmp_path / "run").span) and saved in (5, 6)
    assert "stopped (signal)" in program.skerry("status", tmp_path / "run").stdout
    program.skerry("run", "--resume", tmp_path / "run")
    assert digest(tmp_path / "run") == right


@pytest.mark.parametrize(("name", "status"), [("SIGUSR1", 75), ("SIGTERM", -signal.SIGTERM)])
def test_a_signal_between_two_runs_stops_it_too(right, tmp_path, name, status):
    script = f"""
        try:
            with skerry.Simulation(WORLD, output="run") as sim:
                sim.run(3)
                if os.fork() == 0:
                    signal.raise_signal(signal.{name})
                assert os.wait()[1] == signal.{name}
                assert '"running"' in open("run/status.json").read()
                signal.raise_signal(signal.{name})
                sim.run(3)
        except skerry.Stopped:
            sys.exit(75)
    """
    run_script(tmp_path, script, status=status)
    assert "stopped (signal)" in program.skerry("status", tmp_path / "run").stdout
    assert len(skerry.open_run(tmp_path / "run").span) == 3
    program.skerry("run", "--resume", tmp_path / "run")
    assert digest(tmp_path / "run") == right


def test_a_run_that_a_signal_stopped_between_calls_can_go_on(right, tmp_path):
    def state(_):
        states.add(json.loads((tmp_path / "status.json").read_text())["state"])

    states = set()
    with skerry.Simulation(WORLD, output=tmp_path) as sim:
        with pytest.raises(skerry.Stopped, match="SIGUSR1"):
            signal.raise_signal(signal.SIGUSR1)
        sim.run(fitness=state)
    assert states == {"running"} and digest(tmp_path) == right and not (tmp_path / "parts").exists()


def test_a_stop_file_ends_a_loop_of_single_generations(tmp_path):
    with skerry.Simulation(WORLD, output=tmp_path) as sim:
        sim.run(1)
        (tmp_path / "STOP").touch()
        with pytest.raises(skerry.Stopped):
            sim.run(1)


def test_during_a_run_the_tables_are_those_last_saved(tmp_path):
    def look(rows):
        try:
            seen[rows.generation[0]] = sim.table("generations").generation.nunique()
        except skerry.RecordError as error:
            seen[rows.generation[0]] = "until the run first saves" in str(error) and "none yet"

    seen = {}
    with skerry.Simulation(WORLD, output=tmp_path) as sim:
        sim.run(4, fitness=look)
    assert seen == {0: "none yet", 1: "none yet", 2: 2, 3: 2}


def test_sigusr1_cuts_a_long_generation_short_and_the_status_says_why(tmp_path):
    endless = SMALL | {"generation_ticks": 10**7, "energy_drain_per_tick": 0, "stop_on_extinction": False}

    def signal_the_run():
        program.wait_for(lambda: signal.getsignal(signal.SIGINT) is not signal.default_int_handler)
        os.kill(os.getpid(), signal.SIGUSR1)

    with skerry.Simulation(endless | {"episodes": 50}, output=tmp_path, threads=1) as sim:
        threading.Thread(target=signal_the_run).start()
        with pytest.raises(skerry.Stopped, match="SIGUSR1"):
            sim.run()
    assert json.loads((tmp_path / "status.json").read_text())["reason"] == "signal"
    assert sim.generation == 0 and signal.getsignal(signal.SIGUSR1) is signal.SIG_DFL


def test_ctrl_c_ends_a_replay(tmp_path):
    """The record's config is made endless, so that nothing else could end it."""
    endless = {"energy_drain_per_tick": 0, "stop_on_extinction": False, "episodes": 50, "max_generations": 1}
    folder = program.run(tmp_path / "run", SMALL | endless | {"generation_ticks": 61})
    with h5py.File(folder / "run.h5", "r+") as record:
        record.attrs["config"] = re.sub(r"(generation_ticks\W+)61", r"\g<1>10000000", record.attrs["config"])

    def interrupt():
        program.wait_for(lambda: signal.getsignal(signal.SIGINT) is not signal.default_int_handler)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        skerry.open_run(folder).replay(every=10**6)


def test_the_users_own_handler_stops_a_run_only_by_raising(tmp_path):
    script = """
        heard = []

        def handle(number, frame):
            heard.append(number)
            if len(heard) == 3:
                raise TimeoutError
            signal.setitimer(signal.ITIMER_REAL, 0.05)

        sim = skerry.Simulation(WORLD | {"max_generations": 0}, output="run")
        signal.signal(signal.SIGALRM, handle)
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        try:
            sim.run()
        except TimeoutError:
            print(sim.generation)
            sys.stdout.flush()
            os._exit(0)
    """
    done = int(run_script(tmp_path, script).stdout)
    assert done == (len(skerry.open_run(tmp_path / "run").span) if done else 0)


def test_a_child_of_a_process_that_has_used_the_gpu_takes_the_cpu(tmp_path):
    script = """
        TINY = WORLD | {"generation_ticks": 3}
        sim = skerry.Simulation(TINY, backend="cuda")
        if os.fork() == 0:
            for call in lambda: sim.run(1), lambda: skerry.Simulation(TINY, backend="cuda"):
                try:
                    call()
                except skerry.InputError as error:
                    print("forked" in str(error))
            skerry.Simulation(TINY).run(1)
            sys.exit()
        assert os.wait()[1] == 0
        sim.run(1)
    """
    assert run_script(tmp_path, script, env=program.emulated_library()).stdout.split() == ["True"] * 2
