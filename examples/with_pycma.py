"""pycma's CMA-ES trains a grazer in Skerry's world. It needs: pip install cma"""

from pathlib import Path

import cma
import numpy as np
import skerry

with skerry.Simulation(Path(__file__).with_name("grazer.json"), seed=1) as sim:
    start = np.zeros(sim.weights("grazer").shape[1])
    search = cma.CMAEvolutionStrategy(start, 0.5, {"popsize": 32, "seed": 1, "verbose": -9})
    for generation in range(30):
        tried = search.ask()
        search.tell(tried, (-sim.evaluate("grazer", tried, seed=generation)["fitness"]).tolist())
    before, after = (
        sim.evaluate("grazer", [each] * 25, seed=1000)["meals"].mean() for each in (start, search.mean)
    )
    if sim.rank == 0:
        print(f"meals in 100 new episodes: {before:.1f} at first, and {after:.1f} after 30 generations")
