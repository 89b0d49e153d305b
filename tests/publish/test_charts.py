import re
from xml.etree import ElementTree

import pytest

from dubito.publish.charts import chart
from dubito.records.tables import Mark, Working

PHONE = 270
LONG = "Recorded offences per thousand residents, in the district of"


def texts(labels, values, over_time):
    marks = [Mark(label=label, value=value) for label, value in zip(labels, values, strict=True)]
    svg = ElementTree.fromstring(chart(Working(chart=marks, over_time=over_time), "en"))
    found = list(svg.iter("{http://www.w3.org/2000/svg}text"))
    sizes = {float(re.search(r"([\d.]+)px", text.get("style"))[1]) for text in found}
    assert min(sizes) * PHONE / float(svg.get("viewBox").split()[2]) >= 11
    return [text.text for text in found]


def test_bars_are_told_apart_however_alike_their_labels():
    shown = " ".join(texts([f"{LONG} Brill", f"{LONG} Corlow", "Other", "Other"], [1, 2, 3, 4], over_time=False))
    assert all(label in shown for label in (f"{LONG} Brill", f"{LONG} Corlow", "Other (1)", "Other (2)"))


@pytest.mark.parametrize("step", [0.001, 1e9])
def test_no_tick_repeats_another_and_few_periods_are_named(step):
    months = [f"{year}-{month:02}" for year in (2020, 2021) for month in range(1, 13)]
    shown = texts(months, [1 + step * at for at in range(24)], over_time=True)
    assert len(shown) == len(set(shown)) and 2 <= len(set(shown) & set(months)) <= 4
