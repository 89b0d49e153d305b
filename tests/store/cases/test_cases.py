import datetime as dt
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from dubito.records import Claim, Paragraph
from dubito.records.cases import Decision, Document, Event, Suggestion
from dubito.store.cases.editing import Cases, Change, ConflictError, NotFoundError
from dubito.store.cases.queue import CaseQueue


def change(version, by="Ada", texts=None, **decided):
    event = Event(version=version, by=by, at=dt.datetime.now(dt.UTC), action="open")
    return Change(Decision(**decided), event, texts or {})


def opened(store, *texts, origin=None):
    return Cases(store).open([(Claim(text=text), change(1)) for text in texts], origin)


def test_any_text_comes_back_as_it_went_in(store):
    text, cases = "Nul \0, quote ', emoji 🚋", Cases(store)
    paragraph = Paragraph(source="a", paragraph=0, text=text)
    [number] = opened(store, text)
    cases.edit(number, change(2, texts={"a": [paragraph]}, documents=[Document(name="a", paragraphs=1)]))
    assert (cases.get(number).claim.text, cases.paragraphs(number)) == (text, [paragraph])
    cases.edit(number, change(3))
    assert cases.paragraphs(number) == []


def test_of_edits_made_at_once_on_one_version_one_wins(store):
    cases, [number] = Cases(store), opened(store, "A claim")

    def edit(name):
        try:
            cases.edit(number, change(2, name, questions=[name]))
        except ConflictError:
            return None
        return name

    with ThreadPoolExecutor(8) as pool:
        [winner] = filter(None, pool.map(edit, "abcdefgh"))
    assert cases.get(number).decision.questions == [winner]
    assert [event.by for event in cases.history(number)] == ["Ada", winner]


def test_the_worker_neither_undoes_an_edit_nor_misses_it(store):
    cases, queue = Cases(store), CaseQueue(store)
    [number] = opened(store, "A claim")
    taken = queue.next([], urgent_only=True)
    cases.edit(number, change(2, go_on=True))
    queue.suggest(taken, Suggestion(matches=[]), "open", done=True)
    again = queue.next([], urgent_only=True)
    assert (again.version, again.decision.go_on, again.suggestion.matches) == (2, True, [])
    queue.suggest(again, again.suggestion, "open", done=True)
    assert queue.next([], urgent_only=False) is None
    assert cases.counts() == {"open": 1}


def test_a_list_comes_after_a_case_that_someone_waits_for(store):
    queue = CaseQueue(store)
    first, _ = opened(store, "One", "Two", origin="list.csv")
    [urgent] = opened(store, "Three")
    assert queue.next([], urgent_only=False).id == urgent
    assert queue.next([urgent], urgent_only=False).id == first
    assert queue.next([urgent], urgent_only=True) is None
    assert [Cases(store).backlog(urgent=kind) for kind in (True, False)] == [1, 2]


def test_repeats_stay_together_when_their_first_case_is_removed(store):
    cases, queue, vector = Cases(store), CaseQueue(store), np.array([0.6, 0.8], np.float32)
    head, other, second, third = opened(store, "One", "Other", "One again", "One once more")
    for number, repeat_of in [(head, None), (second, head), (third, head)]:
        queue.group(cases.get(number), vector, repeat_of)
    assert queue.earlier(cases.get(third), vector, 3) == [(head, Claim(text="One"), pytest.approx(1))]
    assert [case.id for case in cases.page(None, 0, 10)] == [head, second, third, other]
    cases.remove({head: None}, "Ada")
    assert [(case.id, case.repeat_of) for case in cases.page("waiting", 1, 10)] == [(second, None), (third, second)]
    cases.remove({third: None}, "Ada")
    cases.purge([third])
    assert opened(store, "New") == [third + 1]
    with pytest.raises(NotFoundError):
        cases.get(head)
