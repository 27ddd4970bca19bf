"""What goes into a request and what is read from a reply, with no server."""

from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel

from brain2d.config import LlmSettings
from brain2d.errors import UsageError
from brain2d.models.llm import BadReply, budget, prompts, replies
from brain2d.vault import ledger
from brain2d.vault.layout import Vault
from brain2d.vault.ledger import Call


class Word(BaseModel):
    word: str


@pytest.mark.parametrize(
    "text",
    [
        '{"word": "yes"}',
        '```json\n{"word": "yes"}\n```',
        '```\n{"word": "yes"}\n```',
        'For {this} note:\n```json\n{"word": "yes"}\n```\nAnything else?',
        '<think>Perhaps {"word": "no"}.</think>\n{"word": "yes"}',
        'Perhaps {"word": "no"}.</think>```json\n{"word": "yes"}```',
        '{"word": "yes", "more": "</think> ```json {}"}',
    ],
)
def test_wrapped_json_is_read(text):
    assert replies.read(text, Word, cut_off=False).word == "yes"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "It is a task.",
        '{"word": "ye',
        '{"outer": {"word": "no"}, "wor',
        '<think>Perhaps {"word": "no"}',
        '{"word": 3}',
        '{"word": "\\ud800"}',
        pytest.param('{"word":' + "[" * 100_000, id="deep"),
    ],
)
def test_anything_else_is_a_bad_reply(text):
    with pytest.raises(BadReply):
        replies.read(text, Word, cut_off=False)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.tuples(st.text(max_size=20), st.integers(0, 2000)), max_size=5))
def test_a_request_fits_its_room(parts):
    messages = prompts.messages("Sum up.", [text * times for text, times in parts], [], {}, 700)
    assert prompts.size(prompts.again(messages, "The LLM's reply did not have the fields asked for.")) <= 700


def test_a_short_source_stays_whole_beside_a_long_one():
    data = prompts.messages("Sum up.", ["雨" * 9000, "short {one}"], [], {}, 700)[1]["content"]
    assert "\nshort {one}\n" in data
    assert data.count("雨\n[cut]") == 1


def test_too_many_sources_for_the_context_is_an_error():
    with pytest.raises(UsageError, match="context_tokens"):
        prompts.messages("Sum up.", ["words " * 99] * 99, [], {}, 700)


@pytest.mark.parametrize(
    ("model", "base", "remote"),
    [
        ("openai/gpt-4o-mini", None, True),
        ("openai/x", "https://llm.example.com/v1", True),
        ("ollama_chat/big:cloud", None, True),
        ("ollama_chat/qwen3", None, False),
        ("openai/x", "http://localhost:8080/v1", False),
        ("openai/x", "http://[::1]:8080/v1", False),
        ("openai/x", "http://192.168.1.9:8080/v1", False),
        ("openai/x", "http://study.local:8080/v1", False),
    ],
)
def test_which_models_are_remote(model, base, remote):
    assert budget.is_remote(LlmSettings(model=model, api_base=base)) is remote


def test_the_token_cap_is_for_remote_models_with_no_price():
    remote = LlmSettings(model="openai/new", daily_tokens=1000)
    assert budget.refusal(remote, [Call("filing", "openai/new", 999, None, True)]) is None
    used = [Call("filing", "openai/new", 1000, None, True)]
    assert "llm.daily_tokens" in budget.refusal(remote, used).remedy
    assert budget.refusal(remote, [Call("filing", "openai/new", 5000, 0.01, True)]) is None
    assert budget.refusal(remote, [Call("filing", "ollama/x", 5000, None, False)]) is None


def test_a_free_local_model_has_no_cap():
    local = LlmSettings(model="ollama_chat/x", daily_tokens=0, daily_budget=0)
    assert budget.refusal(local, [Call("filing", "openai/new", 5000, 9.0, True)]) is None


def test_the_ledger_outlives_a_torn_line(tmp_path):
    vault, now = Vault(tmp_path), datetime(2027, 1, 6, tzinfo=UTC)
    assert ledger.spent(vault, now.date()) == (0, 0, 0)
    ledger.record(vault, now, Call("filing", "m", 10, 0.5, True))
    with (vault.private / "spend" / "2027-01-06.jsonl").open("ab") as file:
        file.write(b'{"at": "20\xff')
    ledger.record(vault, now, Call("filing", "m", 5, None, True))
    assert ledger.spent(vault, now.date()) == (2, 15, 0.5)
