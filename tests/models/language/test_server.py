import json
import math

import pytest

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
    checker = scripted("Sorry.", {"questions": ["Literal: Did rents rise?"]}, questions={"implied": False})
    bad, good = checker.run("decompose", [ClaimInput(claim="Well, taxes fell."), ClaimInput(claim="Well, rents rose.")])
    assert isinstance(bad, Failure)
    assert good.questions[0].text == "Did rents rise?"


def test_an_address_that_is_no_url_is_a_bad_setting():
    with pytest.raises(InputError, match="server"):
        Models(load_settings(models={"language": "ftp://localhost"}).models)


@pytest.mark.parametrize(
    "message",
    [
        {"content": f'Perhaps {{"side": "right"}}? No.</think>{json.dumps(LEFT)}'},
        {"content": "", "reasoning_content": f'Not {{"side": "right"}}, so {json.dumps(LEFT)}'},
        {"content": None, "reasoning": f"So {json.dumps(LEFT)}"},
    ],
)
def test_the_answer_is_found_wherever_a_thinking_model_leaves_it(chat, message):
    assert ask(chat, (200, {"choices": [{"message": message}]})).fields == LEFT


def test_a_text_that_is_too_long_for_the_server_fails_alone(chat):
    with pytest.raises(ReplyError, match="shorter"):
        ask(chat, (400, {"error": {"message": "The maximum context length is 4096. Lower max_tokens."}}))


def refusal(status, message):
    return status, {"error": {"message": message}}


def test_room_for_thinking_that_passes_a_small_context_is_given_up(chat):
    assert ask(chat, refusal(400, "This model's maximum context length is 4096 tokens."), LEFT).fields == LEFT
    assert ["max_tokens" in body for _, _, body in chat.seen] == [True, False]


def test_logprobs_refused_with_a_403_are_no_bad_key(chat):
    assert ask(chat, refusal(403, "You are not allowed to request logprobs from this model"), LEFT).fields == LEFT
    assert not {"logprobs", "top_logprobs"} & chat.seen[-1][2].keys()


def test_a_schema_is_strict_and_loses_its_bounds_or_goes_as_the_server_demands(chat):
    listing = Prompt(instructions="List.", fields={"items": {"type": "array", "maxItems": 1}}, max_tokens=9)
    chat.replies = [
        refusal(400, "response_format.json_schema: For 'array' type, property 'maxItems' is not supported"),
        refusal(400, "response_format is not supported"),
        {"items": [1, 2]},
    ]
    assert Models(load_settings(models={"language": chat.url}).models).language.ask(listing, {})["items"] == [1]
    first, second, third = (body.get("response_format") for _, _, body in chat.seen)
    assert first["json_schema"]["strict"] and "maxItems" in str(first) and "maxItems" not in str(second)
    assert third is None


@pytest.mark.parametrize("field", ["content", "reasoning", "reasoning_content"])
def test_a_draft_in_thoughts_that_were_cut_off_is_no_answer(chat, field):
    choice = {"message": {field: f"Perhaps {json.dumps(LEFT)}, but"}, "finish_reason": "length"}
    with pytest.raises(ReplyError, match="cut off"):
        ask(chat, (200, {"choices": [choice]}))


def test_a_rate_limit_that_names_no_wait_is_waited_out_for_a_minute(chat, monkeypatch):
    waits, chat.retry_after = [], ""
    monkeypatch.setattr("dubito.models.language.server.time.sleep", waits.append)
    assert ask(chat, *[429] * 5, LEFT).fields == LEFT
    assert sum(waits) >= 60


def test_with_no_name_the_server_is_asked_for_its_model(chat):
    unknown, chat.models = refusal(404, "model 'default' not found"), ["big"]
    assert ask(chat, unknown, LEFT).fields == LEFT
    assert chat.seen[-1][2]["model"] == "big"
    chat.models += ["small"]
    with pytest.raises(ModelError, match=r"language_name.*big, small"):
        ask(chat, unknown)
