"""Trees, common ancestors and clades, against a plain walk from child to parent."""

import collections
import itertools

import dendropy
import numpy as np
import program
import pytest
import skerry
from program import SMALL
from skerry import figures
from skerry.analysis import lineage

WORLD = SMALL | {
    "islands": 3,
    "prey_count": 5,
    "generation_ticks": 12,
    "max_generations": 36,
    "attack_range": 4,
}
WORLD |= {"tick_log_enabled": True, "tick_log_interval": 99, "tournament_size": 6}
WORLD["migration"] = {"interval": 5, "count": 1}
LASTING = {"attack_range": 25, "kinds": {"prey": {"breeding": "replace", "after_extinction": "elites"}}}
LASTING["birth_interval"] = 0
LASTING["kinds"]["prey"]["rank_by"] = "total"  # so that lines often meet
ANY_TICK = {"birth_interval": 1, "tick_log_interval": 1, "attack_range": 35}


class Pedigree:
    """Who was a member when comes from /ticks, which the code under test does not read."""

    def __init__(self, folder):
        self.run = skerry.open_run(folder)
        seen = program.where(program.table(folder, "ticks"), kind=1)
        self.members, self.island, self.born = collections.defaultdict(list), {}, {}
        columns = (seen[c].tolist() for c in ("generation", "island", "id"))
        for generation, island, id in dict.fromkeys(zip(*columns, strict=True)):
            self.members[generation].append(id)
            self.island[id], self.born[id] = island, self.born.get(id, generation)
        tables = [program.table(folder, name) for name in ("population", "births")]
        self.parent = {
            id: up for t in tables for id, up in zip(t["id"].tolist(), t["parent_a"].tolist(), strict=True)
        }

    def ancestor(self, id, generation):
        while id >= 0 and self.born[id] > generation:
            id = self.parent[id]
        return id

    def meeting(self, ids, generation):
        """The common ancestor, and the generations back to it."""
        parted = dict.fromkeys(ids, generation + 1)  # for each line, when it left the one that it has reached
        while len(parted) > 1 and min(parted) >= 0:
            youngest = max(parted, key=lambda id: (self.born[id], id))
            up = self.parent[youngest]
            del parted[youngest]
            parted[up] = min(parted.get(up, generation + 1), self.born[youngest])
        id, time = min(parted.items())
        return (id, generation + 1 - time) if id >= 0 else (-1, -1)


@pytest.fixture(
    scope="module", params=[{}, LASTING, LASTING | ANY_TICK], ids=["generations", "lasting", "any tick"]
)
def known(request, tmp_path_factory):
    return Pedigree(program.run(tmp_path_factory.mktemp("pedigree") / "run", WORLD | request.param))


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(lineage, "BLOCK", 500)


def test_common_ancestors(known):
    rows = known.run.common_ancestors("prey").fillna(-1)
    assert set(rows["island"]) == {-1, 0, 1, 2} and 20 < (rows["ancestor"] >= 0).sum() < len(rows)
    for generation, island, *found in rows.itertuples(index=False):
        group = [id for id in known.members[generation] if island in (-1, known.island[id])]
        assert tuple(found) == known.meeting(group, generation)


@pytest.mark.parametrize("generation", [0, 20, 35])
def test_dendropy_reads_the_newick_and_finds_our_distances(known, generation):
    tree = dendropy.Tree.get(
        data=known.run.newick("prey", generation), schema="newick", rooting="force-rooted"
    )
    tips = {int(tip.taxon.label): tip for tip in tree.leaf_node_iter()}
    assert sorted(tips) == sorted(known.members[generation])
    assert all(int(tip.annotations["island"].value) == known.island[id] for id, tip in tips.items())
    distances = tree.phylogenetic_distance_matrix()
    for a, b in itertools.combinations(tips, 2):
        ancestor, back = known.meeting([a, b], generation)
        assert distances(tips[a].taxon, tips[b].taxon) == 2 * (back if ancestor >= 0 else generation + 1)


def test_a_clade_holds_its_founders_descendants(known):
    rows = known.run.clades("prey", range(2, 36, 2), founders=3)
    start = rows[rows["count"] > 0].groupby("clade")["generation"].min().drop(-1, errors="ignore").to_dict()
    assert len(start) > 8

    def clade(id, generation, before):
        """The latest that was founded by an ancestor, as that was then."""
        held = [
            (t, c) for c, t in start.items() if t <= min(generation, before) and known.ancestor(id, t) == c
        ]
        return max(held, default=(0, -1))[1]

    for generation, own in rows.groupby("generation"):
        counted = collections.Counter(clade(id, generation, 99) for id in known.members[generation])
        assert own[own["count"] > 0].set_index("clade")["count"].to_dict() == counted
    for one in rows[rows["clade"] >= 0].drop_duplicates("clade").itertuples():
        assert (one.parent, one.island) == (
            clade(one.clade, 99, start[one.clade] - 1),
            known.island[one.clade],
        )
    peaks = {
        id: max(sum(known.ancestor(m, 2) == id for m in known.members[g]) for g in range(2, 36, 2))
        for id in known.members[2]
    }
    assert sorted(peaks[c] for c, t in start.items() if t == 2) == sorted(peaks.values())[-3:]


def test_the_figures_mark_each_migration_and_fill_the_population(known):
    rows = known.run.genealogy("prey")
    lines = set()
    for id in known.members[35]:
        while id >= 0:
            lines.add(id)
            id = known.parent[id]
    assert set(rows["id"]) == lines
    moves = sorted(
        known.born[id]
        for id in lines
        if known.island[id] != known.island.get(known.parent[id], known.island[id])
    )
    marks = figures.tree(known.run, kinds="prey").axes[0].collections[-1]
    assert moves and sorted(marks.get_offsets()[:, 0]) == moves
    ax = figures.muller(known.run, kinds="prey").axes[0]
    outlines = [np.concatenate([path.vertices for path in band.get_paths()]) for band in ax.collections]
    for x, y in np.concatenate(outlines):
        assert 0 <= y <= len(known.members[x])
    assert len(outlines) == known.run.clades("prey")["clade"].nunique()


def test_a_thin_record_is_refused_and_a_branch_goes_on_into_its_parent(tmp_path):
    thin = skerry.open_run(program.run(tmp_path / "thin", WORLD | {"log_interval": 2}))
    with pytest.raises(skerry.RecordError, match="log_interval 1"):
        thin.newick("prey")
    whole = program.run(tmp_path / "whole", WORLD | LASTING)
    program.skerry("--from", f"{whole}@20", "--output", tmp_path / "branch")
    for kind in "predator", "prey":
        assert skerry.open_run(tmp_path / "branch").newick(kind) == skerry.open_run(whole).newick(kind)
