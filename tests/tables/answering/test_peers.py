"""A row counts in a rank only if arithmetic, or the model, shows it to be of the same kind as the rest."""

import pytest

THEFTS = "Thefts by town\nTown,2022\nBrill,52\nAshby,81\nOrvik,12\nCorlow,44\n"
HIGHEST = "Brill had the highest number of thefts in 2022."
PEER = {"is": "peer"}


def test_a_row_ahead_needs_a_total_that_takes_it_in(ask):
    alone = ask(HIGHEST, a_csv=THEFTS)
    assert (alone.answer, "“Ashby”" in alone.note) == ("unknown", True)
    assert ask(HIGHEST, a_csv=f"{THEFTS}Total,189\n").answer == "no"
    assert ask(HIGHEST, a_csv=f"{THEFTS}Total,250\n").answer == "unknown"
    assert ask(HIGHEST.replace("Brill", "Ashby"), a_csv=THEFTS).answer == "yes"


def test_percentages_that_make_a_hundred_are_peers(ask):
    table = "Vote (%)\nParty,2022\nAmes,31\nBirch,44\nCole,25\n"
    assert ask("Ames had the highest vote in 2022.", a_csv=table).answer == "no"


@pytest.mark.parametrize(("kind", "answer"), [("peer", "no"), ("whole", "unknown"), ("extra", "unknown")])
def test_the_model_may_waive_a_row(ask, saying, chat, kind, answer):
    assert ask(HIGHEST, model=saying({"is": kind}), a_csv=THEFTS).answer == answer
    assert chat.seen[0][2]["messages"][-1]["content"].endswith("Row: Ashby")


def test_it_may_not_waive_one_that_lies_outside_the_total(ask, saying):
    table = "Votes\nName,2022\nAmes,14210\nBirch,11980\nCole,4105\nDunn,1920\nMajority,2230\nTurnout,32215\n"
    found = ask("Dunn had the fourth highest number of votes in 2022.", model=saying(*[PEER] * 4), a_csv=table)
    assert (found.answer, "“Majority”" in found.note) == ("unknown", True)


@pytest.mark.parametrize("average", [4.9, 7.5])
def test_nor_one_that_may_be_a_weighted_average_wherever_it_stands(ask, saying, average):
    rows = f"Burwick,4.6\nAlby,7.9\nWoldshire,{average}\nCrane,3.2\nDenby,3.9\nEsk,3.0\n"
    claims = ["Burwick had the second highest", "Alby had the highest", "Burwick had the highest"]
    table = f"Unemployment rate (%)\nArea,2023\n{rows}"
    found = [ask(f"{x} unemployment rate in 2023.", model=saying(PEER, PEER), a_csv=table) for x in claims]
    assert [each.answer for each in found] == ["unknown", "yes", "no"]
    assert "“Woldshire”" in found[0].note


def test_a_row_as_large_as_the_rest_is_added_to_them_only_if_it_is_waived(ask, saying):
    table, claim = f"{THEFTS}Wexmoor,331\n", "Brill had 10% of all thefts in 2022."
    assert "“Wexmoor”" in ask(claim, a_csv=table).note
    assert ask(claim, model=saying(PEER), a_csv=table).answer == "yes"


@pytest.mark.parametrize(
    ("claim", "answer"),
    [
        ("Brill had more thefts than Orvik in 2020.", "yes"),
        ("Brill had more thefts than Ashby in 2020.", "unknown"),
        ("Orvik had the most thefts in 2020.", "unknown"),
    ],
)
def test_rows_that_are_keyed_by_a_number_are_compared_by_a_name_that_only_one_has(ask, saying, claim, answer):
    table = "Thefts in 2020\nID,Town,Thefts\n1,Brill,40\n2,Orvik,17\n3,Ashby,9\n4,Ashby,81\n"
    model = saying(
        {"counts": "thefts", "series": "1", "match": "same"}, {"operation": "rank" if "most" in claim else "comparison"}
    )
    assert ask(claim, model=model, a_csv=table).answer == answer
