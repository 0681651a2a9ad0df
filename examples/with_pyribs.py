"""pyribs' CMA-ME maps grazers by how far they walk and where they head. It needs: pip install ribs"""

from pathlib import Path

import numpy as np
import skerry
from ribs.archives import GridArchive
from ribs.emitters import EvolutionStrategyEmitter
from ribs.schedulers import Scheduler

eastward = {"measures": [{"name": "eastward", "of": "vx", "take": "mean"}]}

with skerry.Simulation(Path(__file__).with_name("grazer.json"), seed=1, settings=eastward) as sim:
    start = np.zeros(sim.weights("grazer").shape[1])
    archive = GridArchive(solution_dim=len(start), dims=[10, 10], ranges=[(0, 600), (-1, 1)], seed=1)
    emitters = [
        EvolutionStrategyEmitter(archive, x0=start, sigma0=0.5, batch_size=16, seed=n) for n in range(2)
    ]
    scheduler = Scheduler(archive, emitters)
    for _ in range(50):
        rows = sim.evaluate("grazer", scheduler.ask())
        scheduler.tell(rows["fitness"].to_numpy(), rows[["distance", "eastward"]].to_numpy())
    if sim.rank == 0:
        print(f"{len(archive)} of 100 cells are filled, and the best has {archive.stats.obj_max:.1f} meals")
