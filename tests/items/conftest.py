import pytest
from diary import Diary

from brain2d.inbox import timing


@pytest.fixture
def diary(owner, monkeypatch):
    monkeypatch.setattr(timing, "SETTLE", 0.0)
    return Diary(owner)
