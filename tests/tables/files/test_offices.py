"""Files in the shapes that statistics offices publish. The figures are invented."""

import json

from dubito.ingest.documents.evidence import read_evidence


def test_world_bank_regions_are_no_countries(tables, cells):
    [table] = tables(
        "API_X.csv",
        '"Data Source","World Development Indicators",\n\n"Last Updated Date","2020-03-18",\n\n'
        '"Country Name","Country Code","Indicator Name","Indicator Code","2018","2019",\n'
        '"Korea, Rep.","KOR","Sheep, total","AG.SHP","5","",\n"Arab World","ARB","Sheep, total","AG.SHP","90","",\n',
    )
    assert {key: cell.value for key, cell in cells(table).items()} == {
        "Korea, Rep., Sheep, total, 2018": 5,
        "Arab World, Sheep, total, 2018": 90,
    }
    assert (table.title, table.dimensions[0].countries) == ("", ("south korea", ""))


def test_eurostat_joins_its_dimensions_and_flags_its_figures(tables, cells):
    [table] = tables("x.tsv", "sex,age,geo\\time\t2018 \t2019 \nF,Y15-24,EL\t: \t7.5 e\nT,Y15-24,EU28\t3 \t: c\n")
    assert {key: (cell.value, cell.flag) for key, cell in cells(table).items()} == {
        "Females, 15 to 24 years, Greece, 2019": (7.5, "e"),
        "Total, 15 to 24 years, European Union (28 countries), 2018": (3, None),
    }


def test_sdmx_takes_its_words_from_the_code_lists_beside_it(tmp_path, cells):
    head = "id,dimensionName,dimensionValueID,dimensionValueDescription\n"
    (tmp_path / "CL_ITTER107.csv").write_text(f"{head}CL_ITTER107,T,001,Pratolungo\nCL_ITTER107,T,002,Serravento\n")
    (tmp_path / "CL_ESITO.csv").write_text(f"{head}CL_ESITO,E,M,morto\nCL_ESITO,E,F,ferito\n")
    rows = "X(1.0),A,F,001,2019,30,\nX(1.0),A,F,002,2019,40,P\n"
    (tmp_path / "data.csv").write_text(f"DATAFLOW,FREQ,ESITO,ITTER107,TIME_PERIOD,OBS_VALUE,OBS_STATUS\n{rows}")
    [table], warnings = read_evidence([tmp_path])
    found = {key: (cell.value, cell.flag) for key, cell in cells(table).items()}
    assert found == {"ferito, Pratolungo, 2019": (30, None), "ferito, Serravento, 2019": (40, "P")}
    assert (table.dimensions[0].absent, warnings) == (("morto",), [])


def test_sdmx_with_labels_has_no_figures_but_its_values(values):
    head = "REF_AREA,Reference area,SEX1,Sex,TIME_PERIOD,OBS_VALUE,Observation value,UNIT_MULT,Unit multiplier\n"
    found = values("a.csv", f"{head}ITA,Italy,9,Total,2020,28,,3,Thousands\nITA,Italy,2,Female,2020,13,,3,Thousands\n")
    assert found == {"Italy, Total, Thousands, 2020": 28, "Italy, Female, Thousands, 2020": 13}


def test_jsonstat_with_sparse_values_and_flags(tables, cells):
    geo = {"index": {"IT": 0, "EU27_2020": 1}, "label": {"IT": "Italy", "EU27_2020": "European Union"}}
    data = {
        "label": "Sheep",
        "id": ["geo", "time"],
        "size": [2, 2],
        "dimension": {"geo": {"category": geo}, "time": {"category": {"index": ["2019", "2020"]}}},
        "value": {"1": 4.5, "2": 60},
        "status": {"1": "p"},
    }
    [table] = tables("a.json", json.dumps(data))
    found = {key: (cell.value, cell.flag, cell.row) for key, cell in cells(table).items()}
    assert found == {"Italy, 2020": (4.5, "p", 2), "European Union, 2019": (60, None, 3)}
    assert [each.sheet for each in tables("b.json", json.dumps({"one": data, "two": data}))] == ["one", "two"]


def test_georgia_among_states_is_no_country(tables):
    [table] = tables("a.csv", "State,2019\nFlorida,1\nGeorgia,2\nHawaii,3\n")
    assert not any(table.dimensions[0].countries)
