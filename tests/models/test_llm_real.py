"""A real llama-server, with a model that invents people."""

from datetime import UTC, datetime

from tiny_llm import tiny_llm

from brain2d.config import Settings
from brain2d.models.llm import Llm
from brain2d.triage.decide import Choice
from brain2d.triage.proposals import propose, reconcile
from brain2d.vault import ledger
from brain2d.vault.layout import Vault
from brain2d.vault.privacy import Source


def test_a_bad_model_is_understood_and_does_no_harm(tmp_path):
    note, now, vault = "the blue one", datetime(2027, 1, 6, tzinfo=UTC), Vault(tmp_path)
    with tiny_llm() as section:
        settings = Settings(vault=tmp_path, llm=section)
        llm = Llm(settings, vault, lambda: now)
        try:
            assert llm.probe() == "openai/tiny answers"
            (proposal,) = propose(llm, Source(note), now)
        finally:
            llm.close()
    assert proposal.text == note
    assert proposal.name is None or (proposal.destination != "people" and proposal.name.lower() in note)
    assert reconcile(Choice("admin", 0.9, "model"), proposal, settings.thresholds).destination == "admin"
    assert ledger.spent(vault, now.date()).tokens > 500
