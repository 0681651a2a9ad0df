"""Functions for `Simulation(task=...)`, made from other libraries' problems."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import library
from .library import InputError
from .simulation.task import Brains


class GymnasiumTask:
    """What `gymnasium` makes. A kind needs its `inputs` and `outputs`."""

    def __init__(self, name: str, episodes: int, options: dict[str, Any]) -> None:
        from gymnasium import spaces

        self.name, self.episodes, self._options = name, library.whole("episodes", episodes, 1), options
        self._environments: list[Any] = []
        (first,) = self._take(1)
        if first.spec.max_episode_steps is None:
            raise InputError(
                f"{name} has no time limit, so a poor brain's episode may never end: give max_episode_steps"
            )
        self._observations, self._actions = first.observation_space, first.action_space
        self._is_discrete = isinstance(self._actions, spaces.Discrete)
        if not self._is_discrete and not (
            isinstance(self._actions, spaces.Box) and self._actions.is_bounded()
        ):
            raise InputError(
                f"{name} has the actions {self._actions}, but they must be Discrete or a bounded Box"
            )
        self.inputs: int = spaces.flatdim(self._observations)
        self.outputs: int = int(spaces.flatdim(self._actions))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_environments": []}

    def _take(self, count: int) -> list[Any]:
        from gymnasium import make

        while len(self._environments) < count:
            self._environments.append(make(self.name, **{"disable_env_checker": True, **self._options}))
        return self._environments[:count]

    def actions(self, outputs: NDArray[np.float32], least: float = 0, most: float = 1) -> Any:
        """An action for each row of outputs, which span `least` to `most`."""
        space = self._actions
        shares = (outputs - least) / (most - least)
        if self._is_discrete:
            return (
                space.start + (shares[:, 0] > 0.5 if outputs.shape[1] < space.n else outputs.argmax(axis=1))
            ).tolist()
        return (space.low + shares.clip(0, 1).reshape(-1, *space.shape) * (space.high - space.low)).astype(
            space.dtype
        )

    def __call__(self, brains: Brains) -> dict[str, NDArray[np.float64]]:
        from gymnasium.spaces import flatten

        may_have_one = self._is_discrete and self.outputs == 2
        if brains.inputs != self.inputs or brains.outputs not in (
            self.outputs,
            1 if may_have_one else self.outputs,
        ):
            raise InputError(
                f"{self.name} needs {self.inputs} inputs and {self.outputs} outputs, "
                f"but {brains.kind} has {brains.inputs} and {brains.outputs}"
            )
        environments = self._take(len(brains))
        rewards, steps = np.zeros((2, len(brains)))
        for seed in np.random.SeedSequence(brains.seed).generate_state(self.episodes).tolist():
            brains.reset()
            seen = np.array(
                [flatten(self._observations, each.reset(seed=seed)[0]) for each in environments], np.float32
            )
            playing = list(range(len(brains)))
            while playing:
                actions, going_on = self.actions(brains(seen), brains.least, brains.most), []
                steps[playing] += 1
                for row in playing:
                    observation, reward, terminated, truncated, _ = environments[row].step(actions[row])
                    rewards[row] += reward
                    if not (terminated or truncated):
                        seen[row] = flatten(self._observations, observation)
                        going_on.append(row)
                playing = going_on
        return {"fitness": rewards / self.episodes, "steps": steps / self.episodes}


def gymnasium(name: str, episodes: int = 1, **options: Any) -> GymnasiumTask:
    """A task whose fitness is the reward of an episode of a Gymnasium environment, as a mean over `episodes`.

    The members of a generation play the same episodes, and `steps` is their length. `options` go to
    `gymnasium.make`, and an environment with no time limit of its own needs `max_episode_steps`.
    The inputs are the flattened observation. Of Discrete actions the one with the
    highest output is taken, and for two a single output will also do. For a Box, each output's span is
    mapped onto the bounds.
    """
    return GymnasiumTask(name, episodes, options)
