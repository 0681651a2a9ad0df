#!/usr/bin/env python3
"""Plays a brain in EvoJAX's own WaterWorld on one core, and prints its scores and EvoJAX's speed as JSON.

Its argument is a .npy file with the weights of examples/waterworld.json. EvoJAX needs an old JAX, and so its
own environment:

    pip install evojax==0.2.17 jax==0.4.13 jaxlib==0.4.13 flax==0.6.11 optax==0.1.5 chex==0.1.7 \\
        orbax-checkpoint==0.2.6 'numpy<2' 'scipy<1.12'
"""

import json
import logging
import os
import sys
import time
from typing import Any

os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})  # before JAX counts the cores

import numpy as np  # noqa: E402
from evojax.policy.mlp import MLPPolicy  # noqa: E402
from evojax.sim_mgr import SimManager  # noqa: E402
from evojax.task.waterworld import WaterWorld  # noqa: E402

Array = np.ndarray[Any, Any]

INPUTS, HIDDEN, ACTIONS, TOP_SPEED = 152, 100, 4, 20
STEPS, EPISODES, ROUNDS = 500, 256, 4


def as_evojax(weights: Array) -> Array:
    """The same function of EvoJAX's unscaled inputs, with the weights in its order."""
    first, second = np.split(weights, [HIDDEN * (INPUTS + 1)])
    first, second = first.reshape(HIDDEN, -1), second.reshape(ACTIONS, -1)
    is_distance = np.array([n < INPUTS - 2 and n % 5 < 3 for n in range(INPUTS)])
    links = first[:, :INPUTS] * np.where(is_distance, -1, 1 / TOP_SPEED)
    biases = first[:, INPUTS] + first[:, :INPUTS] @ is_distance
    pieces = biases, links.T.ravel(), second[:, 0], second[:, 1:].T.ravel()
    return np.asarray(np.concatenate(pieces), np.float32)


def main() -> None:
    quiet, task = logging.getLogger("quiet"), WaterWorld(max_steps=STEPS)
    policy = MLPPolicy(INPUTS, [HIDDEN], ACTIONS, "softmax", logger=quiet)
    manager = SimManager(1, 1, EPISODES, EPISODES, policy, task, task, seed=1, logger=quiet)
    weights, scores, seconds = as_evojax(np.load(sys.argv[1])), [], []
    for _ in range(ROUNDS):
        start = time.process_time()
        scores += manager.eval_params(weights, test=True)[0].tolist()
        seconds.append(time.process_time() - start)
    print(json.dumps({"scores": scores, "speed": STEPS * EPISODES / min(seconds)}))  # the first one compiles


if __name__ == "__main__":
    main()
