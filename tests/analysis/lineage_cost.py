"""Measures the lineages of runs of 10,000 generations: python3 tests/analysis/lineage_cost.py"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

from program import ROOT, run

# Short episodes and fixed networks make the runs quick, and the pedigrees no smaller.
WORLD = {"seed": 1, "islands": 4, "max_generations": 10000, "generation_ticks": 5, "attack_range": 1}
WORLD |= {"add_node_rate": 0, "add_connection_rate": 0, "archive_interval": 5000}
LASTING = {"attack_range": 15, "birth_interval": 0, "kinds": {"prey": {"breeding": "replace"}}}
DRAW = """
import resource, sys, time, skerry.figures
began = time.process_time()
getattr(skerry.figures, sys.argv[2])(skerry.open_run(sys.argv[1]), kinds="prey").savefig(sys.argv[2] + ".png")
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
print(f"{time.process_time() - began:.1f} s, {peak / 1e6:.0f} MB", end="")
"""

if __name__ == "__main__":
    env, names = os.environ | {"PYTHONPATH": str(ROOT / "analysis")}, ["tree", "muller", "ancestor"]
    print("| Prey | Record |", " | ".join(f"`{name}`" for name in names), "|\n" + "|---" * 5 + "|")
    for title, settings in ("Bred anew", WORLD), ("Persisting", WORLD | LASTING):
        with tempfile.TemporaryDirectory() as scratch:
            folder = run(Path(scratch, "run"), settings)
            lines = ([sys.executable, "-B", "-c", DRAW, folder, name] for name in names)
            costs = [subprocess.check_output(line, env=env, cwd=scratch, text=True) for line in lines]
            print(f"| {title} | {(folder / 'run.h5').stat().st_size / 1e6:.0f} MB |", " | ".join(costs), "|")
