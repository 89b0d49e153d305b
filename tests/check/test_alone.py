import pytest

BUDGET = "Dan Roe took over the budget."


@pytest.mark.parametrize(
    "bad",
    ["Dan Roe cut the budget by 60%.", "Dan Roe and Ann Lee cut the budget by half.", "Dan Roe never cut it by half."],
)
def test_a_claim_stays_as_spoken_if_its_rewriting_alters_or_adds(scripted, bad):
    result = scripted({"means": "Sam Poe", "alone": bad}).triage("He cut it by half.", context=BUDGET)
    assert (result.claim, result.original) == ("He cut it by half.", None)


def test_a_claim_that_stands_alone_keeps_its_original_beside_it(scripted):
    good = "Dan Roe cut the budget by half."
    result = scripted({"means": "it", "alone": good}).match("He cut it by half.", context=BUDGET)
    assert (result.claim, result.original) == (good, "He cut it by half.")


def test_a_bare_pronoun_that_the_model_leaves_is_replaced_by_what_it_means(scripted):
    said = "Of these, 40% were of cars."
    result = scripted({"means": "the thefts", "alone": said}).triage(said, context="Leeds had 900 thefts.")
    assert result.claim == "Of the thefts, 40% were of cars."


@pytest.mark.parametrize(("means", "subject"), [("The country", "The country"), ("The team", "We")])
def test_we_is_the_country_or_a_group_that_the_text_names(scripted, means, subject):
    checker = scripted({"means": means, "alone": f"{means} exported 40 ships."})
    result = checker.triage("We exported 40 ships.", speaker="Ada Vale", context="Trade is strong.")
    assert result.claim == f"{subject} exported 40 ships."
