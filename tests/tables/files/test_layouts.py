import pytest

from dubito.errors import InputError
from dubito.ingest.documents.evidence import read_document, read_evidence
from dubito.tables.grids import cells as sheets

SAME = {"Brill, 2019": 1200.5, "Brill, 2020": 7.0, "Orvik, 2019": -3.0}


@pytest.mark.parametrize(
    "content",
    [
        "Town,2019,2020\nBrill,1200.5,7\nOrvik,-3,\n",
        "Town,Year,Value\nBrill,2019,1200.5\nBrill,2020,7\nOrvik,2019,-3\nOrvik,2020,..\n",
        "Town,Year,Value\nBrill,2019,1200.5\n,2020,7\nOrvik,2019,-3\n",
        "2019,2020,Town\n1200.5,7,Brill\n-3,,Orvik\n",
        "Harvest by town, in tonnes\nTown,Year,Value\nBrill,2019.0,1200.5\nBrill,2020.0,7.0\nOrvik,2019.0,-3.0\n",
        "Year,Brill,Orvik\n2019,1200.5,-3\n2020,7,n/a\n",
        "\ufeffHarvest\r\n\r\nComune;2019;2020\r\nBrill;1.200,5;7\r\nOrvik;−3;-\r\n\r\nFonte: Comune\r\n",
        'Town,2019 [YR2019],2020 [YR2020]\nBrill,"1,200.5",7 p\nOrvik,(3.0),:\nBrackets mark a loss.\n',
        "Town\t2019\t2020\nBrill\t1 200.5\t7\nTown\t2019\t2020\nOrvik\t-3\t\n",
        "Town,Date,Value\nBrill,31/12/2019,1200.5\nBrill,31/12/2020,7\nOrvik,31/12/2019,-3\n",
    ],
)
def test_one_table_however_it_is_laid_out(values, content):
    assert values("a.csv", content) == SAME


def test_title_notes_and_the_place_of_each_cell(tables, cells):
    [table] = tables("a.csv", "Harvest (tonnes)\n\nTown,2019,2020\nBrill,5,6 p\nOrvik,7,8\nSource: the mill\n")
    assert (table.title, table.notes) == ("Harvest (tonnes)", ("Source: the mill",))
    cell = cells(table)["Brill, 2020"]
    assert (cell.row, cell.column, cell.value, cell.flag) == (4, "C", 6, "p")


def test_a_merged_heading_runs_on_over_its_years(values):
    found = values("a.csv", ",Arrivals,,Nights,\nTown,2019,2020,2019,2020\nBrill,1,2,3,4\nOrvik,5,6,7,8\n")
    assert (found["Brill, Arrivals, 2020"], found["Orvik, Nights, 2019"], len(found)) == (2, 7, 8)


def test_a_source_is_a_label_only_where_there_are_several(values):
    assert values("a.csv", "Year,Source,Value\n2019,Wind,1\n2019,Coal,2\n") == {"Wind, 2019": 1, "Coal, 2019": 2}
    assert values("a.csv", "Year,Source,Value\n2019,Census,1\n2020,Census,2\n") == {"2019": 1, "2020": 2}


def test_counts_that_look_like_years_are_figures(values):
    assert values("a.csv", "Town,2019,2020\nBrill,1990,2010\nOrvik,1850,2020\n")["Orvik, 2020"] == 2020


@pytest.mark.parametrize(
    ("content", "periods"),
    [
        ("Year,Jan,Feb\n2019,1,2\n", {"2019-01", "2019-02"}),
        ("Year,Quarter,Value\n2019,1,5\n,2,6\n", {"2019-Q1", "2019-Q2"}),
        ("Mese;Valore\ngennaio 2019;1\nfebbraio 2019;2\n", {"2019-01", "2019-02"}),
        ("Date,Value\nJan 1 2019,1\nFeb 1 2019,2\n", {"2019-01", "2019-02"}),
        ("Year,Value\n2011/12,1\n2012/13,2\n", {"2011/12", "2012/13"}),
        ("Month,Value\n2011-10,1\n2011-11,1\n2011-12,2\n", {"2011-10", "2011-11", "2011-12"}),
    ],
)
def test_periods(values, content, periods):
    assert set(values("a.csv", content)) == periods


def test_a_period_with_two_different_figures_has_none(values):
    assert values("a.csv", "Year,Value\n2019,1\n2019,2\n2020,3\n") == {"2020": 3}


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.csv", "", "no table of figures"),
        ("a.csv", "Town,2021,20221\nBrill,5,6\n", "header row"),
        ("a.csv", "1,2,3\n4,5,6\n", "header row"),
        ("a.csv", "Date,Price\n03/04/2020,1.5\n04/05/2020,1.7\n", "dates such as 2020-04-03"),
        ("a.json", '{"dimension": 3}', "not JSON-stat"),
        ("a.json", '{"dimension": ', "not valid JSON"),
        ("a.xlsx", b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_bad_files_are_refused_with_the_remedy(tables, name, content, said):
    with pytest.raises(InputError, match=said):
        tables(name, content)


def test_a_sheet_past_the_limit_is_refused(tables, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_TABLE_CELLS", 10)
    with pytest.raises(InputError, match="over the limit"):
        tables("a.csv", "Town,2019,2020\n" + "Brill,1,2\n" * 5)


def test_a_list_of_quotes_is_still_read_as_text(tmp_path):
    said = "We built twelve new schools in the north of the county last year."
    (tmp_path / "a.csv").write_text(f'Speaker,Quote,Likes\nAnn,"{said}",40\n')
    assert [type(each).__name__ for each in read_document(tmp_path / "a.csv") if said in each.text] == ["Paragraph"]


def test_other_json_in_a_folder_is_no_evidence(tmp_path):
    (tmp_path / "package.json").write_text('{"name": "a tool that has nothing to do with it"}')
    (tmp_path / "a.txt").write_text("The harbour was dredged.")
    assert [each.text for each in read_evidence([tmp_path])[0]] == ["The harbour was dredged."]


def test_a_title_goes_to_the_file_that_has_none_or_to_the_one_named(tmp_path):
    for name, top in [("a.csv", ""), ("b.csv", "Table 2\n"), ("c.csv", "")]:
        (tmp_path / name).write_text(f"{top}Year,Value\n2019,1\n2020,2\n")

    def titles(names, *given):
        return [each.title for each in read_evidence([tmp_path / name for name in names], given)[0]]

    assert titles(["a.csv", "b.csv"], "Births") == ["Births", "Table 2"]
    assert titles(["a.csv", "b.csv", "c.csv"], "Births", "c.csv=Deaths", "b.csv=Cars") == ["Births", "Cars", "Deaths"]
    with pytest.raises(InputError, match=r"a\.csv=Births"):
        titles(["a.csv", "c.csv"], "Births")
    with pytest.raises(InputError, match="No table"):
        titles(["a.csv"], "z.csv=Births")


def test_figures_under_a_heading_of_time_are_no_part_of_a_date(values):
    assert values("a.csv", "Runner,Time\nAmes,9.8\nBirch,10.1\n") == {"Ames": 9.8, "Birch": 10.1}
    assert values("b.csv", "Year,Time,Wind\n1790,9.8,1\n1794,10.1,2\n")["Time, 1794"] == 10.1


def test_a_column_of_kinds_with_a_rare_blank_is_no_remark(tables, cells):
    rows = "".join(
        f"Job {chr(97 + at)},{at + 5},{'' if at == 3 else ('manual', 'office')[at % 2]}\n" for at in range(25)
    )
    assert not any(cell.flag for cell in cells(*tables("a.csv", f"Job,Pay,Kind\n{rows}")).values())


def test_a_heading_may_join_its_year_by_an_underscore(values):
    assert values("a.csv", "town,pop_2010,pop_2020\nBrill,5,6\nOrvik,7,8\n")["Orvik, pop, 2020"] == 8
