import json
import math

import pytest

from dubito import Checker
from dubito.errors import InputError, ModelError, ReplyError
from dubito.models import Models
from dubito.models.language import Prompt
from dubito.records import ClaimInput, Failure
from dubito.settings import load_settings

PROMPT = Prompt(
    instructions="Say which.",
    fields={"side": {"type": "string", "enum": ["left", "right"]}},
    demonstrations=[],
    max_tokens=9,
)
LEFT = {"side": "left"}


def ask(chat, *replies, **settings):
    chat.replies = replies
    return Models(load_settings(models={"language": chat.url} | settings).models).language.ask(PROMPT, {"Text": "Hi"})


def test_one_setting_names_the_server_and_no_key_is_needed(chat):
    assert ask(chat, LEFT).fields == LEFT
    ((path, headers, body),) = chat.seen
    assert (path, headers["Authorization"], body["temperature"]) == ("/v1/chat/completions", None, 0)
    assert body["response_format"]["json_schema"]["schema"]["required"] == ["side"]


def test_the_key_and_the_models_name_are_sent(chat):
    ask(chat, LEFT, language_key="made-up", language_name="big")
    assert (chat.seen[0][1]["Authorization"], chat.seen[0][2]["model"]) == ("Bearer made-up", "big")


def test_chances_come_from_the_token_where_the_choice_begins(chat):
    others = [{"token": ' "le', "logprob": math.log(0.6)}, {"token": ' "right', "logprob": math.log(0.2)}]
    tokens = [{"token": text, "top_logprobs": others if "le" in text else []} for text in ('{"side":', ' "le', 'ft"}')]
    chat.extra = {"logprobs": {"content": tokens}}
    assert ask(chat, LEFT).chances == {"side": {"left": 0.75, "right": 0.25}}


@pytest.mark.parametrize("form", ["```json\n{}\n```", "Here it is: {} I hope that helps.", "<think>{{a}}</think>{}"])
def test_json_is_found_in_a_fence_in_prose_and_after_thinking(chat, form):
    assert ask(chat, form.format(json.dumps(LEFT))).fields == LEFT


@pytest.mark.parametrize("reply", [str(LEFT), {"side": "up"}, {}, None])
def test_a_reply_outside_the_schema_is_refused(chat, reply):
    with pytest.raises(ReplyError, match="not the JSON"):
        ask(chat, reply)


def test_parameters_that_a_reasoning_model_refuses_are_left_out(chat):
    refusals = [
        (400, {"error": {"message": f"Unsupported parameter: '{name}'"}}) for name in ("max_tokens", "temperature")
    ]
    assert ask(chat, *refusals, LEFT).fields == LEFT
    assert {"max_tokens", "temperature", "max_completion_tokens"} & chat.seen[-1][2].keys() == {"max_completion_tokens"}


@pytest.mark.parametrize(
    ("reply", "calls", "words"),
    [
        (503, 3, "HTTP 503"),
        (401, 1, "Set its key"),
        ((429, {"error": {"code": "insufficient_quota"}}), 1, "insufficient"),
    ],
)
def test_only_a_busy_server_is_asked_again(chat, reply, calls, words):
    with pytest.raises(ModelError, match=words):
        ask(chat, reply)
    assert len(chat.seen) == calls


def test_a_stopped_server_is_named(chat):
    chat.shutdown()
    chat.server_close()
    with pytest.raises(ModelError, match="Cannot reach"):
        ask(chat)


def test_a_bad_reply_fails_its_claim_alone(scripted):
    checker = scripted("Sorry.", {"parts": ["Rents rose."]}, questions={"implied": False})
    bad, good = checker.run("decompose", [ClaimInput(claim="Well, taxes fell."), ClaimInput(claim="Well, rents rose.")])
    assert isinstance(bad, Failure)
    assert good.questions[0].text == "Did rents rise?"


def test_the_chat_decomposer_writes_the_questions_on_its_own_server(chat, models):
    chat.replies = [{"parts": ["Rents rose."]}, {"questions": []}]
    settings = load_settings(questions={"decomposer": "chat", "chat_url": chat.url})
    [question] = Checker(models=models, settings=settings).decompose("Well, rents rose.").questions
    assert question.text == "Did rents rise?"


@pytest.mark.parametrize("url", [None, "not a url"])
def test_a_missing_server_is_a_bad_setting(models, url):
    with pytest.raises(InputError, match="server"):
        Checker(models=models, settings=load_settings(questions={"decomposer": "chat", "chat_url": url})).decompose(
            "Hi"
        )


@pytest.mark.parametrize(
    "message",
    [
        {"content": f'Perhaps {{"side": "right"}}? No.</think>{json.dumps(LEFT)}'},
        {"content": "", "reasoning_content": f'Not {{"side": "right"}}, so {json.dumps(LEFT)}'},
    ],
)
def test_the_answer_is_found_wherever_a_thinking_model_leaves_it(chat, message):
    assert ask(chat, (200, {"choices": [{"message": message}]})).fields == LEFT


def test_a_text_that_is_too_long_for_the_server_fails_alone(chat):
    with pytest.raises(ReplyError, match="shorter"):
        ask(chat, (400, {"error": {"message": "The maximum context length is 4096. Lower max_tokens."}}))
