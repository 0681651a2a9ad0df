"""The tree of a kind's descent through the fitter parents, across islands.

Births are read a block at a time, and only the wanted ancestors are kept, so long runs fit in memory.
"""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import depth_first_order

from ..record.reader import Record
from ..record.scenario import scenario_of
from ..record.tables import Array, NothingToDraw, RecordError, check_among
from .lineage import (
    History,
    blocks_of,
    check_whole,
    history_of,
    is_thinned,
    keeps_ancestors,
    only_ancestors,
    persisting_kinds,
    trace,
)

SAMPLES = 200  # generations that stand for a whole run
CLADE_FOUNDINGS = 12
# The sorts of event, in the order that they have at one time.
TIP, FORK, BIRTH = range(3)
COLUMNS = ["id", "parent_a", "island", "birth"]


def _followed(values: Array | pd.Series, last: float) -> Array:
    """The values and one more, in a type that holds both. The index -1 then gives `last`."""
    return np.concatenate([values, [last]])


def _places_in(order: Array) -> Array:
    """The inverse of a permutation, followed by -1."""
    places = np.full(len(order) + 1, -1)
    places[order] = np.arange(len(order))
    return places


def _history(run: Record, kind: str) -> History:
    """The history ends where the kind began or ceased to persist, since other tables then list members."""
    check_among(kind, scenario_of(run).creatures, "kind with a brain")
    persists = kind in persisting_kinds(run)
    alike = itertools.takewhile(lambda item: (kind in persisting_kinds(item[0])) == persists, history_of(run))
    history = list(alike)
    for record, _ in history:
        if is_thinned(record):
            raise NothingToDraw(
                f"lineages need log_interval 1, but {record.path} has {record.config['log_interval']}"
            )
        if persists and "births" not in record.tables:
            raise NothingToDraw(f"lineages of a kind that persists need /births, which {record.path} lacks")
    return history


def _births(history: History, kind: str, end: int) -> Iterator[pd.DataFrame]:
    """Births before `end`, in blocks, newest first. The first generation's members count as born then."""
    for run, span in history:
        if keeps_ancestors(run):
            yield run.table("ancestors", span[-1:], kinds=kind, columns=["born", *COLUMNS])
            continue
        for block in blocks_of(run, range(span.start, min(span.stop, end))):
            if kind in persisting_kinds(run):
                rows = run.table("births", block, kinds=kind, columns=["generation", *COLUMNS])
                yield rows.rename(columns={"generation": "born"})
                continue
            rows = run.table("population", block, kinds=kind, columns=["generation", "born", *COLUMNS])
            generation = rows.pop("generation")
            yield rows[(generation == rows["born"]) | (generation == history[-1][1].start)]


def _kept_members(run: Record, kind: str, generations: Sequence[int]) -> pd.DataFrame:
    last = run.span.stop - 1
    if list(generations) != [last]:
        raise NothingToDraw(
            f"{only_ancestors(run)}; that needs the members of generation {generations[0]}, "
            f"but it has only those of its last, {last}"
        )
    if run.table("ancestors", last, columns="id").empty and run.table("generations", last)["count"].any():
        raise NothingToDraw(f"{only_ancestors(run)}, and this export of it lacks them")
    return run.table("ancestors", last, kinds=kind, columns=["generation", "id"], last_generation=[-1, last])


def _members(history: History, kind: str, generations: Sequence[int]) -> pd.DataFrame:
    """The `id` of each member of some generations."""
    newest = history[0][0]
    if keeps_ancestors(newest):
        return _kept_members(newest, kind, generations)
    if kind not in persisting_kinds(newest):
        return newest.table("population", generations, kinds=kind, columns=["generation", "id"])
    living, found = pd.DataFrame({"born": [], "id": []}, dtype=np.int64), []
    for run, span in reversed(history):
        if keeps_ancestors(run):
            living = run.table("ancestors", span[-1:], kinds=kind, columns=["born", "id"], last_generation=-1)
            continue
        for block in reversed(list(blocks_of(run, range(span.start, min(span.stop, generations[-1] + 1))))):
            born = run.table("births", block, kinds=kind, columns=["generation", "id"])
            dead = run.table("population", block, kinds=kind, columns=["generation", "id"])
            living = pd.concat([living, born.rename(columns={"generation": "born"})], ignore_index=True)
            last = living["id"].map(dead.set_index("id")["generation"]).fillna(np.inf)
            for generation in filter(block.__contains__, generations):
                ids = living["id"][(living["born"] <= generation) & (last >= generation)]
                found.append(pd.DataFrame({"generation": generation, "id": ids}))
            living = living[np.isinf(last)]
    return pd.concat(found, ignore_index=True)


def walk(parents: Array) -> Array:
    """The places of a forest, each before its descendants and with no others among them. Roots have -1."""
    count, is_root = len(parents), parents < 0
    # Roots hang from a chain of further places, since the search takes the square of a place's children.
    size = count + is_root.sum() + 1
    above = np.append(np.where(is_root, count + is_root.cumsum(), parents), np.arange(count, size - 1))
    starts = np.insert(np.arange(size), count, count)  # each place but the top of that chain has one link
    links = sparse.csc_matrix((np.ones(size - 1), above, starts), (size, size)).tocsr()
    order = depth_first_order(links, count, return_predecessors=False)
    return np.asarray(order[order < count])


def events_of(rows: pd.DataFrame, members: pd.DataFrame) -> pd.DataFrame:
    """Lives as a tree in time, oldest first. A life runs from its birth, through a fork for each generation
    in which it has children, to a tip at the end of each in which it is one of `members`.

    An event has the `id` and `island` of its life, a `time`, a `sort`, and the place of the event `above` it.
    """
    index, born = pd.Index(rows["id"]), rows["born"].to_numpy().astype(int)
    parents, count = index.get_indexer(rows["parent"]), len(rows)
    origins, forks = pd.factorize((born * count + parents)[parents >= 0])
    lives = np.concatenate([np.arange(count), forks % count, index.get_indexer(members["id"])])
    times = np.concatenate([born, forks // count, members["generation"] + 1])
    sort = np.repeat([BIRTH, FORK, TIP], [count, len(forks), len(members)])
    # Within a generation ids are in order of birth, and a newborn's fork comes right after its birth.
    is_early, ranks = (sort == FORK) & (times == born[lives]), _places_in(index.argsort(kind="stable"))
    order = np.argsort(((3 * times + sort + is_early) * count + ranks[lives]) * 2 + is_early, kind="stable")
    by_life, above = order[np.argsort(lives[order], kind="stable")], np.full(len(order), -1)
    latest = np.maximum.accumulate(np.where(sort[by_life] == TIP, 0, np.arange(len(order))))
    above[by_life[1:]] = by_life[latest[:-1]]
    above[:count] = -1
    above[:count][parents >= 0] = count + origins
    events = {"id": index.to_numpy()[lives], "time": times, "sort": sort}
    events |= {"island": rows["island"].to_numpy()[lives], "above": _places_in(order)[above]}
    return pd.DataFrame({name: values[order] for name, values in events.items()}, copy=False)


def _ancestors(run: Record, kind: str, generations: Sequence[int]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows of some generations' members and their ancestors, oldest first, and who is a member when."""
    history = _history(run, kind)
    members = _members(history, kind, generations)
    if members.empty:
        raise NothingToDraw(f"no {kind} lives in those generations")
    blocks = trace(_births(history, kind, generations[-1] + 1), members["id"], both_parents=False)
    rows = pd.concat(blocks, ignore_index=True)
    rows["birth"], ids = rows["birth"].astype("category"), rows["id"].to_numpy()
    order = np.lexsort([ids, rows["born"].to_numpy()])
    rows = rows.take(order[np.diff(ids[order], prepend=-1) != 0])  # two records may list one life
    rows.index = pd.RangeIndex(len(rows))
    check_whole(history, rows.assign(kind=kind), both_parents=False)
    return rows.rename(columns={"parent_a": "parent"})[["id", "parent", "born", "island", "birth"]], members


def table(run: Record, kind: str, generation: int) -> pd.DataFrame:
    rows, members = _ancestors(run, kind, [generation])
    return rows.assign(member=rows["id"].isin(members["id"]).astype(np.int8))


def tree_of(rows: pd.DataFrame, generation: int) -> pd.DataFrame:
    """The events of a genealogy's table."""
    return events_of(rows, rows[rows["member"] == 1].assign(generation=generation))


def newick(events: pd.DataFrame) -> str:
    """Only tips and forks of two lines or more are kept. Lines that never meet join at the earliest birth."""
    ids, times, islands, above = (events[column].tolist() for column in ("id", "time", "island", "above"))
    below: dict[int, list[tuple[str, int]]] = {}  # finished subtrees and their tops, by the event above

    def joined(branches: list[tuple[str, int]], time: int) -> str:
        texts = (
            f"{text}:{times[top] - time}[&&NHX:island={islands[top]}]" for text, top in reversed(branches)
        )
        return f"({','.join(texts)})"

    for place in reversed(range(len(events))):
        branches = below.pop(place, [(str(ids[place]), place)])
        subtree = branches[0] if len(branches) == 1 else (joined(branches, times[place]), place)
        below.setdefault(above[place], []).append(subtree)
    (text, _), *others = roots = below[-1]
    return (joined(roots, times[0]) if others or not text.startswith("(") else text) + ";\n"


def common_ancestors(run: Record, kind: str, generations: Sequence[int]) -> pd.DataFrame:
    """A group's lines meet where those of its first and last member in a walk of the tree do."""
    events = events_of(*_ancestors(run, kind, generations))
    above, ids, times = (events[column].to_numpy() for column in ("above", "id", "time"))
    order = walk(above)
    rank = _places_in(order)  # the last is that of no event, above all roots
    tips = events[["island"]].assign(generation=times - 1, rank=rank[:-1])[events["sort"] == TIP]
    groups = tips.groupby(["generation", "island"])["rank"].agg(["min", "max"])
    if tips["island"].nunique() > 1:
        all_islands = groups.groupby("generation").agg({"min": "min", "max": "max"}).assign(island=-1)
        groups = pd.concat([groups, all_islands.set_index("island", append=True)]).sort_index()
    first, places = groups["min"].to_numpy(), order[groups["max"]]
    while (later := rank[places] > first).any():
        places[later] = above[places[later]]
    rows = groups.index.to_frame(index=False).assign(ancestor=_followed(ids, -1)[places])
    return rows.assign(generations_back=rows["generation"] + 1 - _followed(times, np.nan)[places])


def _links(rows: pd.DataFrame, members: dict[int, Array]) -> list[Array]:
    """For each generation's members, the ancestor's row in the one before, or -1 if there is none."""
    parents, born = pd.Index(rows["id"]).get_indexer(rows["parent"]), rows["born"].to_numpy()
    links = [np.full(len(next(iter(members.values()))), -1)]
    for before, now in itertools.pairwise(members):
        places = members[now].copy()
        while (late := (places >= 0) & (born[places] > before)).any():
            places[late] = parents[places[late]]
        links.append(pd.Index(members[before]).get_indexer(places))
    return links


def _peaks(links: Sequence[Array]) -> list[Array]:
    """For each generation's members, the most that they and their descendants ever number."""
    peaks: list[Array] = []
    later = sparse.csr_matrix((len(links[-1]), 0))  # (members, later generations)
    for step in reversed(range(len(links))):
        count, known = len(links[step]), np.flatnonzero(links[step] >= 0)
        numbers = sparse.hstack([sparse.csr_matrix(np.ones((count, 1))), later], "csr")
        peaks.append(numbers.max(axis=1).toarray().ravel())
        shape = len(links[step - 1]), count
        later = sparse.csr_matrix((np.ones(len(known)), (links[step][known], known)), shape) @ numbers
    return peaks[::-1]


def clades(run: Record, kind: str, generations: Sequence[int], founders: int | None) -> pd.DataFrame:
    """Now and then, the members whose descendants will be most numerous each found a clade."""
    founders = min(max(2 * run.config["islands"], 6), 32) if founders is None else founders
    if founders < 1:
        raise RecordError(f"founders is {founders}, but must be at least 1")
    rows, listed = _ancestors(run, kind, generations)
    index = pd.Index(rows["id"])
    members = {generation: index.get_indexer(ids) for generation, ids in listed.groupby("generation")["id"]}
    links = _links(rows, members)
    parents, labels, counts = {-1: -1}, np.empty(0, int), []  # a clade is known by its founder's place
    for step, (peaks, (generation, places)) in enumerate(zip(_peaks(links), members.items(), strict=True)):
        labels = _followed(labels, -1)[links[step]]
        if step % -(-len(members) // CLADE_FOUNDINGS) == 0:
            best = np.sort(np.argsort(-peaks, kind="stable")[:founders])
            new = best[(peaks[best] > 1) & ~np.isin(places[best], list(parents))]
            parents |= dict(zip(places[new], labels[new], strict=True))
            labels[new] = places[new]
        held, sizes = np.unique(labels, return_counts=True)
        counts.append(pd.DataFrame({"generation": generation, "place": held, "count": sizes}))
    every = pd.MultiIndex.from_product([generations, list(parents)], names=["generation", "place"])
    sized = pd.concat(counts).set_index(["generation", "place"]).reindex(every, fill_value=0).reset_index()
    ids, islands, place = _followed(rows["id"], -1), _followed(rows["island"], -1), sized["place"]
    sized = sized.assign(clade=ids[place], parent=ids[place.map(parents)], island=islands[place])
    return sized[["generation", "clade", "parent", "island", "count"]]
