"""A Series from a fitness function reaches the members that it names, or is refused."""

import numpy as np
import pandas as pd
import pytest
import skerry
from program import SMALL

WORLD = SMALL | {"elites": 3}  # whose ids are not in the rows' order


def changing_its_rows(rows):
    rows.index = rows.index[::-1]
    rows["id"] = 0
    return rows.distance.set_axis(rows.index[::-1])


def summed(rows):
    return rows.groupby("id", as_index=False).distance.sum().distance


def sorting_in_place(rows):
    rows.sort_values("distance", inplace=True, ignore_index=True)
    return rows.distance


@pytest.mark.parametrize(
    "fitness",
    [
        lambda rows: rows.groupby("id").distance.sum(),
        lambda rows: rows.groupby(["island", "id"]).distance.sum(),
        lambda rows: rows.set_index("id").distance.sort_values(),
        lambda rows: rows.distance.sample(frac=1, random_state=1).astype("Float64"),
        changing_its_rows,
        lambda rows: rows.distance.sort_values().sort_index().to_numpy() + 0 * rows.island[0],
        lambda rows: list(rows.distance),
    ],
)
def test_each_member_gets_its_own_value(fitness):
    sim = skerry.Simulation(WORLD)
    sim.run(6, fitness=fitness)
    rows = sim.population
    assert np.array_equal(rows.fitness, rows.distance)
    assert not rows.groupby(["generation", "kind"], observed=True).id.is_monotonic_increasing.all()


@pytest.mark.parametrize(
    ("fitness", "cause"),
    [
        (lambda rows: pd.Series(dict(zip(rows.id, rows.distance, strict=True))), "give the index that name"),
        (summed, "keep the rows' index"),
        (lambda rows: rows.meals + summed(rows), "keep the rows' index"),
        (lambda rows: rows.assign(total=summed(rows)).total, "gave nan"),
        (lambda rows: rows.sort_values("distance").reset_index().distance, "keep the rows' index"),
        (sorting_in_place, "keep the rows' index"),
        (lambda rows: sorting_in_place(rows).to_numpy(), "reordered its rows in place"),
        (lambda rows: rows.distance.iloc[1:], "each of the 6 rows once"),
        (lambda rows: rows.distance.iloc[[0] * len(rows)], "each of the 6 rows once"),
        (lambda rows: rows.set_index("distance").meals, "indexed by .'distance'."),
        (lambda rows: dict(zip(rows.id, rows.distance, strict=True)), "gave a dict"),
        (lambda rows: np.ma.masked_array(rows.distance, rows.index == rows.index[2]), "gave nan for row 2"),
    ],
)
@pytest.mark.filterwarnings("ignore:The inplace keyword")  # which two of these functions use on purpose
def test_values_that_name_no_members_are_refused(fitness, cause):
    with pytest.raises(skerry.InputError, match=cause):
        skerry.Simulation(WORLD).run(3, fitness=fitness)
