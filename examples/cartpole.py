"""Solves Gymnasium's CartPole on two islands: mpirun -np 2 python examples/cartpole.py [FOLDER]"""

import sys

import skerry

task = skerry.tasks.gymnasium("CartPole-v1", episodes=5)
kind = {"name": "cart", "population": 40, "inputs": task.inputs, "outputs": 1, "target_fitness": 500}
config = {"kinds": [kind], "max_generations": 50, "migration": {"interval": 2}}
output = sys.argv[1] if len(sys.argv) > 1 else None

with skerry.Simulation(config, seed=1, islands=2, task=task, output=output) as sim:
    sim.run(progress=False)
    if sim.rank == 0:
        best = sim.table("generations", -1)["best_fitness"].max()
        print(f"a mean reward of {best:g} after {sim.generation} generations on {sim.ranks} ranks")
