"""A world as a PettingZoo parallel environment. It needs the extra `pettingzoo`."""

import contextlib
import copy
import itertools
import operator
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from gymnasium.utils import seeding
from pettingzoo import ParallelEnv

from .library import InputError
from .record.tables import Array
from .world import World

EPISODES = 2**31
STATE_COLUMNS = "alive", "x", "y", "vx", "vy", "heading", "energy"

Step = tuple[dict[str, Array], dict[str, float], dict[str, bool], dict[str, bool], dict[str, dict[str, Any]]]


class Environment(ParallelEnv):  # type: ignore[misc]
    """The creatures of `kinds` are its agents, like "prey_0", and the others keep their evolved brains.

    An observation is a brain's inputs, and an action its outputs. An agent's rewards add up to the fitness
    that it has gained since the episode began. A seed is the number of an episode.

    A seed of 2³¹ or more is hashed to such a number. Outputs run from 0 to 1, or from -1 to 1 under `tanh`
    or the motion `vector`. The kinds have no births, so `possible_agents` has only the slots that start with
    a creature. SuperSuit vectorises it by `black_death_v3`, `pettingzoo_env_to_vec_env_v1` and
    `concat_vec_envs_v1`, in that order.
    """

    metadata = {"name": "skerry_v0", "render_modes": ["rgb_array"], "render_fps": 25}

    def __init__(self, world: World, kinds: str | Iterable[str], render_mode: str | None = None) -> None:
        if render_mode not in (None, "rgb_array"):
            raise InputError(f"render_mode is {render_mode!r}, but must be 'rgb_array' or None")
        if world.shape:
            raise InputError("an environment is one world; step many by the arrays of their `control`")
        self.world, self.render_mode, self._episode = world, render_mode, -1
        self.np_random, _ = seeding.np_random()
        self._kinds = [kinds] if isinstance(kinds, str) else list(kinds)
        self._attach()
        self._names: dict[str, Array] = {}  # of each kind's slots
        self._living: dict[str, Array] = {}  # each kind's slots that `agents` has
        self.observation_spaces: dict[str, Box] = {}
        self.action_spaces: dict[str, Box] = {}
        start = copy.copy(world)
        start.reset()
        for kind, own in self._controls.items():
            # A controlled kind has no births, so a slot that starts empty stays empty.
            self._names[kind] = np.array([f"{kind}_{slot}" for slot in range(len(own.inputs))], object)
            for agent in self._names[kind][start.state(kind)["alive"] == 1]:
                self.observation_spaces[agent] = Box(own.least_inputs, own.most_inputs, dtype=np.float32)
                self.action_spaces[agent] = Box(own.least, own.most, own.outputs.shape[1:], np.float32)
        self.possible_agents = list(self.action_spaces)
        self.agents: list[str] = []
        self._list_agents(over=True)
        slots = sum(len(state["alive"]) for state in self._states.values())
        bounds = [0, 0, 0, -1, -1, -np.pi, 0], [1, world.width, world.height, 1, 1, np.pi, np.inf]
        self.state_space = Box(
            *(np.tile(np.array(bound, np.float32), slots) for bound in bounds), dtype=np.float32
        )

    def _attach(self) -> None:
        """Finds the controls and states. They lie in the world's own memory, so a copy needs its own."""
        self._controls = {kind: self.world.control(kind) for kind in self._kinds}
        self._states = {kind: self.world.state(kind) for kind in self.world.kinds}
        self._camera: Any = None

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in vars(self).items()
            if name not in ("_controls", "_states", "_camera")
        }

    def __setstate__(self, state: Mapping[str, Any]) -> None:
        self.__dict__.update(state)
        self._attach()

    def __copy__(self) -> "Environment":
        return copy.deepcopy(self)

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Box:
        return self.action_spaces[agent]

    def _column(self, name: str) -> Array:
        """One column of the state, with a value for each agent."""
        return np.concatenate([self._states[kind][name][slots] for kind, slots in self._living.items()])

    def _by_agent(self, values: Iterable[Any]) -> dict[str, Any]:
        return dict(zip(self.agents, values, strict=True))

    def _observations(self) -> dict[str, Array]:
        """Inputs are clipped, since rounding may take one just beyond its bound."""
        inputs = (
            own.inputs[self._living[kind]].clip(own.least_inputs, own.most_inputs)
            for kind, own in self._controls.items()
        )
        return self._by_agent(itertools.chain(*inputs))

    def _list_agents(self, over: bool) -> None:
        self._living = {kind: np.flatnonzero(self._states[kind]["alive"] > over) for kind in self._controls}
        self.agents = np.concatenate(
            [self._names[kind][slots] for kind, slots in self._living.items()]
        ).tolist()

    def _act(self, kind: str, actions: Mapping[str, Any]) -> None:
        outputs, slots = self._controls[kind].outputs, self._living[kind]
        agents, shape = self._names[kind][slots].tolist(), outputs.shape[1:]
        with contextlib.suppress(TypeError, ValueError):  # the loop below names the agent
            if (given := np.array(list(map(actions.get, agents)), np.float32)).shape[1:] == shape:
                outputs[slots] = given
                return
        for agent, slot in zip(agents, slots, strict=True):
            if np.shape(actions.get(agent, ())) != shape:
                raise InputError(
                    f"the action of {agent} is {actions.get(agent)!r}, but must have the shape {shape}"
                )
            outputs[slot] = actions[agent]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Array], dict[str, dict[str, Any]]]:
        """Without a seed it goes on to the next episode."""
        if seed is None:
            self._episode = (self._episode + 1) % EPISODES
        elif not isinstance(seed, int | np.integer) or seed < 0:
            raise InputError(f"seed is {seed!r}, but must be a whole number, and not negative")
        else:
            seed = operator.index(seed)
            self.np_random, _ = seeding.np_random(seed)
            # Trainers draw seeds of 32 or 64 bits, and every bit must count.
            mixed = int(np.random.SeedSequence(seed).generate_state(1)[0]) % EPISODES
            self._episode = seed if seed < EPISODES else mixed
        self.world.reset(self._episode)
        self._list_agents(over=False)
        return self._observations(), {agent: {} for agent in self.agents}

    def step(self, actions: Mapping[str, Any]) -> Step:
        """Death or an extinction terminates an agent, and the episode's last tick truncates it."""
        for kind in self._controls:
            self._act(kind, actions)
        before = self._column("fitness")
        self.world.step()
        ended = (self._column("alive") == 0) | self.world.extinct
        columns = self._column("fitness") - before, ended, ~ended & self.world.over
        rewards, terminated, truncated = (self._by_agent(column.tolist()) for column in columns)
        result: Step = (
            self._observations(),
            rewards,
            terminated,
            truncated,
            {agent: {} for agent in self.agents},
        )
        self._list_agents(self.world.over)
        return result

    def state(self) -> Array:
        """`alive`, `x`, `y`, `vx`, `vy`, `heading` and `energy` of every kind's slots; 0 for the dead."""
        kinds = [np.column_stack([own[name] for name in STATE_COLUMNS]) for own in self._states.values()]
        rows = np.nan_to_num(np.concatenate(kinds).astype(np.float32))
        return np.asarray((rows * rows[:, :1]).ravel().clip(self.state_space.low, self.state_space.high))

    def render(self) -> Array | None:
        """The world as a film shows it: (height, width, 3) bytes. It needs `render_mode="rgb_array"`."""
        if self.render_mode is None:
            return None
        from .figures.camera import Camera

        self._camera = self._camera or Camera(self.world._scenario)
        maps = {name: self.world.map(name) for name in self.world._scenario.maps}
        return np.asarray(self._camera.shoot(self._states, maps))
