"""Population genetics, from /alleles."""

import pandas as pd


def fst(alleles: pd.DataFrame) -> pd.DataFrame:
    """1 - H_within / H_between. Each H is the chance that two individuals differ at a marker, summed
    over the markers. Islands count alike, and those with fewer than two members not at all."""
    rows = alleles[alleles["count"] > 1]
    p = rows["ones"] / rows["count"]
    own = p * (1 - p)
    terms = rows.assign(d=1, p=p, own=own, within=own * rows["count"] / (rows["count"] - 1))
    sums = terms.groupby(["generation", "kind", "marker"], observed=True)[["d", "p", "own", "within"]].sum()
    d = sums["d"].where(sums["d"] > 1)
    between = (sums["p"] * (d - sums["p"]) - sums["own"]) / (d * (d - 1))
    halves = pd.DataFrame({"within": sums["within"] / d, "between": between})
    total = halves.groupby(["generation", "kind"], observed=True).sum()
    return (1 - total["within"] / total["between"]).sort_index().rename("fst").reset_index()
