"""Rows that sum up other rows. Clustered with them, each would be a false outlier."""

import re

import numpy as np

from kmeans_lib.core.arrays import Floats

PROVINCE_NAMES = """Aceh, Nanggroe Aceh Darussalam, Sumatera Utara, Sumatera Barat, Riau, Jambi,
Sumatera Selatan, Bengkulu, Lampung, Kepulauan Bangka Belitung, Bangka Belitung, Kepulauan Riau,
DKI Jakarta, Jawa Barat, Jawa Tengah, DI Yogyakarta, Daerah Istimewa Yogyakarta, Jawa Timur, Banten,
Bali, Nusa Tenggara Barat, Nusa Tenggara Timur, Kalimantan Barat, Kalimantan Tengah,
Kalimantan Selatan, Kalimantan Timur, Kalimantan Utara, Sulawesi Utara, Sulawesi Tengah,
Sulawesi Selatan, Sulawesi Tenggara, Gorontalo, Sulawesi Barat, Maluku, Maluku Utara, Papua Barat,
Papua Barat Daya, Papua, Papua Selatan, Papua Tengah, Papua Pegunungan"""
ALSO_A_REGENCY_OR_CITY = {"jambi", "bengkulu", "gorontalo"}
TOTAL = re.compile(
    r"(?i)(grand |sub ?-?)?(total|jumlah|rata-?\s?rata|rata2|rerata|average|nasional)"
    r"( ?/ ?\w+| (keseluruhan|seluruhnya|semua|nasional|indonesia|(prov|kab|kota).*|\d{4}))?:?"
    r"|sub ?-?total .*"
)
REGENCY = re.compile(r"(?i)\b(kab|kabupaten|kota)\b")
FEWEST_SUBTOTALS = 5  # a list of cities may well hold DKI Jakarta, Jambi and Bengkulu
FEWEST_SUMMED_ROWS = 5


def _key(name: str) -> str:
    """The same for "KEP. RIAU", "21. Kepulauan Riau" and "Provinsi Kepulauan Riau"."""
    name = re.sub(r"\bprov(insi)?\b|propinsi", "", name.lower()).replace("sumatra", "sumatera")
    return re.sub(r"[^a-z]", "", re.sub(r"\bkep\b", "kepulauan", name))


PROVINCES = set(map(_key, PROVINCE_NAMES.split(",")))


def named_totals(names: list[str], heading: str) -> set[int]:
    """The positions of the totals and subtotals that their names give away."""
    keys = {name: _key(name) for name in set(names)}
    totals = {i for i, name in enumerate(names) if TOTAL.fullmatch(name)}
    provinces = [i for i, name in enumerate(names) if keys[name] in PROVINCES]
    nation = {i for i, name in enumerate(names) if keys[name] == "indonesia"}
    of_provinces = 2 * len(provinces) >= len(names) - len(totals) - len(nation)
    of_regencies = not of_provinces and any(map(REGENCY.search, [heading, *keys]))
    if of_provinces or of_regencies or "prov" in heading.lower():  # not a table of countries
        totals |= nation
    if not of_provinces:
        ends = [i for i in range(len(names)) if i not in totals]
        edge = {i for i in provinces if i in (ends[0], ends[-1])}
        if of_regencies and (edge or len({keys[names[i]] for i in provinces}) >= FEWEST_SUBTOTALS):
            totals |= _subtotals(names, provinces, keys)
        else:
            totals |= {i for i in edge if re.match(r"(?i)prov", names[i])}
    return totals


def _subtotals(names: list[str], provinces: list[int], keys: dict[str, str]) -> set[int]:
    """Provinces among regencies. Where a regency has its province's name, the outer one."""
    heads_its_group = len(names) - 1 - provinces[-1] > 1 or provinces[0] == 0
    found: set[int] = set()
    for key in {keys[names[i]] for i in provinces}:
        rows = [i for i in provinces if keys[names[i]] == key]
        if key in ALSO_A_REGENCY_OR_CITY:
            marked = [i for i in rows if names[i].isupper() or names[i].lower().startswith("prov")]
            if 0 < len(marked) < len(rows):
                rows = marked
            elif len(provinces) > 1 or any(key in keys[n] and keys[n] != key for n in keys):
                rows = rows[:1] if heads_its_group else rows[-1:]
            else:
                rows = []
        found.update(rows)
    return found


def summed_total(values: Floats, ends_unnamed: bool) -> int | None:
    """The last or first row, if it is the sum of the others in at least half of the columns.

    A last row without a name needs less proof, and may be their mean too.
    """
    if ends_unnamed and len(values) > 2:
        sums = np.nansum(values[:-1], axis=0)
        summaries = np.array([sums, sums / (len(values) - 1)])
        if 2 * np.isclose(values[-1], summaries, rtol=5e-3).any(axis=0).sum() >= len(sums):
            return len(values) - 1
    if len(values) <= FEWEST_SUMMED_ROWS:
        return None
    for row in (len(values) - 1, 0):
        sums = np.nansum(np.delete(values, row, axis=0), axis=0)
        equal = np.isclose(values[row], sums, rtol=1e-4, atol=0) & (np.abs(sums) >= 10)
        # One column of small whole numbers can add up by chance.
        if 2 * equal.sum() >= len(sums) and (equal.sum() > 1 or np.abs(sums[equal]).max() >= 500):
            return row
    return None
