"""Who descends from whom, across islands and back into the runs that a run branched from."""

import itertools
import json
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..record.reader import Record
from ..record.scenario import scenario_of
from ..record.tables import BLOCK, RecordError

History = list[tuple[Record, range]]


def _parents(both: bool) -> list[str]:
    return ["parent_a", "parent_b"] if both else ["parent_a"]


def keeps_ancestors(run: Record) -> bool:
    return bool(run.config.get("log_lives") == "ancestors")


def is_thinned(run: Record) -> bool:
    return run.config["log_interval"] > 1 and not keeps_ancestors(run)


def _first_pruned(history: History) -> Record | None:
    return next((run for run, _ in history if keeps_ancestors(run)), None)


def only_ancestors(run: Record) -> str:
    """The start of an error message for a run that keeps only ancestors."""
    return f"{run.path} has log_lives ancestors, so it keeps only the living and their fitter parents' lines"


def _is_outdated(run: Record, span: range) -> bool:
    """Whether a record keeps only ancestors, but not those of the span's last generation."""
    return keeps_ancestors(run) and run.table("ancestors", span[-1:], columns="id").empty


def _parent_run(run: Record) -> Record | None:
    """The parent run is sought at its path at the time of branching, and then beside this run."""
    parent = json.loads(run.attributes.get("parent", "{}"))
    if "path" not in parent:
        return None
    for path in Path(parent["path"]), run.path.parent.parent / Path(parent["path"]).name:
        try:
            found = Record(path)
        except RecordError:
            continue
        if found.attributes.get("run_id") == parent["run_id"]:
            return found
    return None


def history_of(run: Record) -> History:
    """The records that hold the run's generations, with the generations that each gives, newest first.

    If a run and its parent both keep only ancestors, the run has copied them, so the parent gives none.
    """
    history = [(run, run.span)]
    while (end := history[-1][1].start) and (parent := _parent_run(history[-1][0])):
        if not parent.span.start <= end <= parent.span.stop:
            break
        span = range(parent.span.start, end)
        if keeps_ancestors(history[-1][0]) and keeps_ancestors(parent):
            span = span[:0]
        elif _is_outdated(parent, span):
            break
        history.append((parent, span))
    return history


def persisting_kinds(run: Record) -> list[str]:
    return [name for name, kind in scenario_of(run).kinds.items() if kind.persists]


def _kept_lives(run: Record, span: range) -> pd.DataFrame:
    """/ancestors, in the columns of /population."""
    rows = run.table("ancestors", span[-1:]).drop(columns="pinned")
    lives_on = rows["last_generation"] < 0
    unknown = {column: rows[column].mask(lives_on) for column in ("species", "nodes", "links")}
    generation, island = rows.pop("last_generation").mask(lives_on, span.stop - 1), rows.pop("last_island")
    return rows.assign(generation=generation, island=island, **unknown)


def _lives(run: Record, generations: range) -> pd.DataFrame:
    """/population, after a row from /births for each member of a kind that persists."""
    if keeps_ancestors(run):
        return _kept_lives(run, generations)
    rows = run.table("population", generations)
    if "births" not in run.tables or (births := run.table("births", generations)).empty:
        return rows
    births = births.assign(born=births["generation"], generation=generations.stop - 1, death="none")
    return pd.concat([births, rows], ignore_index=True)[rows.columns]


def _backwards(history: History) -> Iterator[pd.DataFrame]:
    """Individuals in blocks from the end, each by its last row in the block."""
    if any(persisting_kinds(run) for run, _ in history):  # a parent's row may follow its child's
        blocks = iter([pd.concat([_lives(run, span) for run, span in reversed(history)], ignore_index=True)])
    else:
        blocks = (_lives(run, block) for run, span in history for block in blocks_of(run, span))
    for rows in blocks:
        yield rows.drop_duplicates("id", keep="last")


def blocks_of(run: Record, span: range) -> Iterator[range]:
    if keeps_ancestors(run):
        return iter([span])
    step = max(BLOCK // max(run.table("generations", -1, columns="count")["count"].sum(), 1), 1)
    return (range(max(end - step, span.start), end) for end in range(span.stop, span.start, -step))


def check_whole(history: History, rows: pd.DataFrame, both_parents: bool) -> None:
    """Warns of ancestors that the records cannot hold, and refuses those that were not logged."""
    run = history[0][0]
    parents = rows[_parents(both_parents)]
    lost = (parents >= 0) & ~np.isin(parents, rows["id"])
    if not lost.any(axis=None):
        return
    if both_parents and lost["parent_b"].any() and (pruned := _first_pruned(history)):
        raise RecordError(f"{only_ancestors(pruned)}; ask with both_parents=False")
    oldest, span = [history[0], *itertools.takewhile(lambda item: item[1], history[1:])][-1]
    orphans = rows[lost.any(axis=1)]
    persisting = orphans["kind"].isin(persisting_kinds(run))
    gaps = orphans[(orphans["born"] > span.start) & ~persisting]
    if len(gaps) or (persisting.any() and any(is_thinned(each) for each, _ in history)):
        raise RecordError(
            f"{run.path} does not hold the ancestor {int(parents[lost].loc[orphans.index].max().max())}; "
            "ancestry needs log_interval 1, and all islands"
        )
    if span.start:
        cause = (
            f"{oldest.path} starts at generation {span.start}, and the run before it was not found, "
            "or keeps only the ancestors of a later generation"
        )
    else:
        cause = f"{run.path} lacks some islands, or the rows of /births for those who were still alive"
    warnings.warn(f"the ancestry of {len(orphans)} individuals stops short: {cause}", stacklevel=5)


def _newest_first(history: History, blocks: list[pd.DataFrame], both_parents: bool) -> pd.DataFrame:
    rows = pd.concat(blocks, ignore_index=True).drop_duplicates("id")
    check_whole(history, rows, both_parents)
    rows = rows.astype({"kind": "category", "birth": "category"})
    return rows.sort_values(["born", "id"], ascending=False, ignore_index=True)


def trace(blocks: Iterable[pd.DataFrame], ids: ArrayLike, both_parents: bool) -> list[pd.DataFrame]:
    """The rows of some individuals and their ancestors. No parent's block may come before its child's."""
    wanted, kept = np.unique(np.asarray(ids, np.int64)), []
    for rows in blocks:
        index, parents = pd.Index(rows["id"]), rows[_parents(both_parents)].to_numpy()
        places, found = index.get_indexer(parents.ravel()).reshape(parents.shape), index.get_indexer(wanted)
        keep = np.append(np.zeros(len(rows), bool), True)  # the last entry stands for ids in other blocks
        front = found
        while len(front := np.unique(front[~keep[front]])):
            keep[front] = True
            front = places[front].ravel()
        kept.append(rows[keep[:-1]])
        elsewhere = parents[keep[:-1, None] & (places < 0) & (parents >= 0)]
        if not len(wanted := np.union1d(wanted[found < 0], elsewhere)):
            break
    return kept


def ancestry(run: Record, id: int, both_parents: bool) -> pd.DataFrame:
    history = history_of(run)
    blocks = trace(_backwards(history), [id], both_parents)
    if not any(len(rows) for rows in blocks):
        if keeps_ancestors(run):
            raise RecordError(f"{only_ancestors(run)}, and the id {id} is not among them")
        raise RecordError(f"{run.path} has no individual with the id {id}")
    return _newest_first(history, blocks, both_parents)


def phylogeny(run: Record, id: int | None, both_parents: bool) -> pd.DataFrame:
    if id is None:
        run.last_row("champions")
        history = history_of(run)
        if pruned := _first_pruned(history):
            raise RecordError(f"{only_ancestors(pruned)}, and not everyone; give an id")
        rows = _newest_first(history, list(_backwards(history)), both_parents)
    else:
        rows = ancestry(run, id, both_parents)
    rows = rows[::-1].reset_index(drop=True)
    known = set(rows["id"])
    lists = [
        ",".join(str(parent) for parent in dict.fromkeys(parents) if parent in known)
        for parents in rows[_parents(both_parents)].to_numpy().tolist()
    ]
    end = rows["generation"] + 1
    gone = (end < run.span.stop).where(~rows["kind"].isin(persisting_kinds(run)), rows["death"] != "none")
    standard = pd.DataFrame(
        {
            "id": rows["id"],
            "ancestor_list": [f"[{ancestors or 'none'}]" for ancestors in lists],
            "origin_time": rows["born"],
            "destruction_time": end.where(gone),
        }
    )
    return standard.astype({"destruction_time": "Int64"}).join(rows[["kind", "island", "birth", "fitness"]])
