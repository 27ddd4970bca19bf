import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mock_llm import MockLlm, Reply, filing, thought

from brain2d.config import Settings, Thresholds
from brain2d.entry import DESTINATIONS
from brain2d.models.llm import BadReply, Llm
from brain2d.triage.decide import Choice
from brain2d.triage.proposals import Proposal, Standing, propose, reconcile
from brain2d.vault.layout import Vault
from brain2d.vault.privacy import Source

NOW = datetime(2027, 1, 6, tzinfo=UTC)
RANKING = ("ideas", "projects", "library", "admin", "people")


@pytest.fixture(scope="module")
def proposed(tmp_path_factory):
    root = tmp_path_factory.mktemp("vault")
    with MockLlm() as mock:
        llm = Llm(Settings(vault=root, llm=mock.settings()), Vault(root), lambda: NOW)

        def run(note, reply):
            mock.script(reply)
            return propose(llm, Source(note), NOW)

        run.requests = mock.requests
        yield run
        llm.close()


def test_a_fenced_reply_gives_its_fields(proposed):
    note = "Met Priya Raman, a designer at Acme. Send her the slides"
    fields = {"name": "Priya Raman", "context": "designer at Acme", "follow_up": "Send her the slides"}
    reply = f"```json\n{json.dumps(thought('People', **fields, next_action='Send', tags=None))}\n```"
    assert proposed(note, reply) == [Proposal(note, "people", 0.9, **fields)]


def test_tags_are_capped_and_made_valid(proposed):
    tags = ["#Home Repair", "home-repair", "2027", "", "]]", "../DIY", *(f"tag{n}" for n in range(100))]
    assert proposed("fix the tap", filing("admin", tags=tags))[0].tags == ("home-repair", "diy", "tag0")


@pytest.mark.parametrize(
    "reply",
    [
        "This looks like a task.",
        Reply('{"thoughts": [{"destination": "admin", "confidence": 0.9}, {"te', finish_reason="length"),
        filing("../elsewhere"),
        filing("admin", 90),
        filing("admin", float("nan")),
        {"thoughts": []},
    ],
)
def test_what_is_no_proposal_fails(proposed, reply):
    with pytest.raises(BadReply):
        proposed("fix the tap", reply)


@pytest.mark.parametrize(
    ("note", "given", "kept"),
    [
        ("Sarah is moving in May", "John Smith", None),
        ("Sarah is moving in May", "Sarah Connor", None),
        ("Annabel is moving", "Ann", None),
        ("Dana Reyes met Tom Whitlock", "Dana Whitlock", None),
        ("Dana Reyes is moving", "Dana", "Dana Reyes"),
        ("Dana Reyes says Tom is moving", "tom", "Tom"),
        ("José is moving", "Jose", "José"),
        ("王芳下个月搬家", "王芳", "王芳"),
        ("王芳下个月搬家", "李明", None),
        ("Buy milk", "Milk", None),
        ("Buy milk", "Buy milk", None),
        ("Renew the permit on Friday", "Friday", None),
        ("she is moving", "She", None),
    ],
)
def test_a_person_must_be_named_in_the_note(proposed, note, given, kept):
    assert proposed(note, filing("people", name=given))[0].name == kept


@pytest.mark.parametrize(
    ("note", "given", "kept"),
    [
        ("we are renovating the kitchen", "kitchen renovation", "Kitchen renovation"),
        ("we are renovating the kitchen", "Bathroom renovation", None),
        ("we are renovating the kitchen", "[[Kitchen]]", None),
        ("we are renovating the kitchen", "Do not renovate the kitchen", None),
        ("don't cancel the lease", "Cancel the lease", None),
        ("don't forget to cancel the lease", "Cancel the lease", "Cancel the lease"),
        ("Greenhouse 2 needs glazing", "Greenhouse", None),
        ("Greenhouse 2 needs glazing", "Greenhouse 1", None),
        ("Greenhouse 2 needs glazing", "Greenhouse\n2", "Greenhouse 2"),
    ],
)
def test_a_title_is_made_of_the_notes_words(proposed, note, given, kept):
    assert proposed(note, filing("projects", name=given))[0].name == kept


@pytest.mark.parametrize(("note", "most"), [("fix the tap.", 1), ("fix the tap. pay rent and tax", 3)])
def test_the_model_is_allowed_no_more_thoughts_than_the_note_could_hold(proposed, note, most):
    proposed(note, filing("admin"))
    schema = proposed.requests[-1].body["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["thoughts"]["maxItems"] == most


def pieces(*texts):
    return {"thoughts": [thought("admin", text=text) for text in texts]}


@pytest.mark.parametrize(
    ("note", "texts"),
    [
        (
            "call the dentist, oh and renew the permit. Also pay rent!",
            "call the dentist|renew the permit|pay rent",
        ),
        ("call the dentist. And renew the permit", "call the dentist.|And renew the permit"),
        ("明天交房租，另外给牙医打电话", "明天交房租|给牙医打电话"),
    ],
)
def test_a_faithful_split_is_taken(proposed, note, texts):
    assert [one.text for one in proposed(note, pieces(*texts.split("|")))] == texts.split("|")


@pytest.mark.parametrize(
    ("note", "texts"),
    [
        ("call the dentist. pay rent by Friday", "call the dentist|pay rent"),
        ("call the dentist. don't pay rent", "call the dentist|pay rent"),
        ("call the dentist. pay rent", "phone the dentist|pay rent"),
        ("call the dentist. pay rent", "call the dentist|call the dentist|pay rent"),
        ("call the dentist. pay the band", "call the dentist|pay the b"),
        ("buy milk and eggs", "buy milk|eggs"),
        ("ask Dana whether rent rose", "ask Dana|whether rent rose"),
        ("Sarah is moving. She starts in May", "Sarah is moving|She starts in May"),
        ("if it rains, cancel the picnic", "if it rains|cancel the picnic"),
    ],
)
def test_any_other_split_leaves_the_note_whole(proposed, note, texts):
    assert proposed(note, pieces(*texts.split("|"))) == [Proposal(note, "admin", 0.9)]


def test_a_refused_split_into_different_destinations_is_unsure(proposed):
    (whole,) = proposed("fix the tap", {"thoughts": [thought("admin"), thought("ideas")]})
    assert whole.confidence == 0


@pytest.mark.parametrize(
    ("local", "said", "expected"),
    [
        (0.65, ("ideas", 0.9, None), ("ideas", 0.9, "llm")),
        (0.65, ("ideas", 1.0, None), ("ideas", 0.65, "model")),
        (0.9, ("ideas", 0.2, None), ("ideas", 0.9, "model")),
        (0.9, ("admin", 0.5, "Title"), ("ideas", 0.9, "model")),
        (0.9, ("admin", 1.0, "Title"), ("ideas", 0.5, "model")),
        (0.4, ("ideas", 0.9, None), ("ideas", 0.9, "llm")),
        (0.4, ("projects", 0.9, "Title"), ("projects", 0.9, "llm")),
        (0.4, ("admin", 0.9, "Title"), ("admin", 0.6, "llm")),
        (0.4, ("admin", 0.9, None), ("ideas", 0.4, "model")),
        (0.4, ("admin", 1.0, "Title"), ("ideas", 0.4, "model")),
        (0.4, ("ideas", 1.0, "Title"), ("ideas", 0.4, "model")),
        (0.55, ("ideas", 1.0, None), ("ideas", 0.6, "llm")),
    ],
)
def test_reconcile(local, said, expected):
    choice = reconcile(Choice("ideas", local, "model", RANKING), Proposal("", *said), Thresholds())
    assert (choice.destination, choice.confidence, choice.decided_by) == expected


@pytest.mark.parametrize("decider", ["owner", "prefix", "kind"])
def test_an_llm_does_not_overrule_the_owner(decider):
    local = Choice("ideas", 1.0, decider)
    assert reconcile(local, Proposal("", "admin", 0.9, "Title"), Thresholds()) == local


@settings(derandomize=True, deadline=None)
@given(st.floats(0, 1), st.floats(0, 1), st.sampled_from(DESTINATIONS), st.floats(0.01, 1))
def test_nothing_is_filed_against_a_confident_verdict_or_on_a_boast(ours, theirs, destination, route):
    local = Choice("ideas", ours, "model", RANKING)
    choice = reconcile(local, Proposal("", destination, theirs, "Title"), Thresholds(route=route))
    assert sorted(choice.ranking) == sorted(DESTINATIONS)
    if ours >= route or theirs == 1:
        assert choice.destination == "ideas"


def test_a_model_that_keeps_contradicting_sure_verdicts_is_ignored_until_it_stops():
    standing, admin = Standing(Thresholds()), Proposal("", "admin", 0.9, "Title")
    sure, unsure = (Choice("ideas", confidence, "model", RANKING) for confidence in (0.9, 0.3))
    assert [standing.reconcile(sure, admin).confidence for _ in range(4)] == [0.5, 0.5, 0.9, 0.9]
    assert standing.reconcile(unsure, admin) == unsure
    for _ in range(10):
        standing.reconcile(sure, Proposal("", "ideas", 0.9))
    assert standing.reconcile(unsure, admin).destination == "admin"
