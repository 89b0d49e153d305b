STORY = [
    "The council met on Monday to discuss the budget.",
    "Several residents spoke about parking.",
    "The mayor thanked the volunteers of the summer fair.",
    "A new bus route will serve the harbour.",
    "The treasurer presented the accounts.",
    "School meals will cost the same next year.",
    "The library was on the agenda. Councillors voted to close it, and its doors shut in May.",
    "The meeting ended at nine.",
]


def test_the_generators_agreement_makes_an_answer_surer(ask):
    seconded, alone = (ask("Did the council close the library?", *STORY, ask_generator=on) for on in (True, False))
    assert (seconded.answer, seconded.evidence[0].paragraph) == ("yes", 6)
    assert seconded.confidence > alone.confidence


def test_a_story_that_is_silent_gives_no_answer(ask):
    assert ask("Did the hospital hire 200 nurses?", *STORY).answer == "unknown"


def test_the_generator_tells_yes_from_no(models):
    text, generator = "The council closed the library in May.", models.generator()
    assert generator.yes_or_no(text, "Did the council close the library?") > 0
    assert generator.yes_or_no(text, "Is the library open?") < 0
