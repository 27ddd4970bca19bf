import subprocess
import sys
from contextlib import closing

from brain2d import config
from brain2d.commands import entries
from brain2d.commands.caller import Caller


def capture(what, **options):
    with closing(Caller(config.load())) as caller:
        return entries.capture(caller, what, **options)


def test_a_path_is_a_file_to_the_owner_and_words_to_an_assistant(offline_owner, tmp_path):
    file = tmp_path / "shed.txt"
    file.write_text("idea: a shed with a green roof")
    assert "green roof" in capture(str(file)).receipts[0].entry.raw_note
    assert capture(str(file), shared=True).receipts[0].entry.raw_note.strip() == str(file)


def test_a_capture_that_cannot_be_filed_still_has_its_receipt(offline_owner, monkeypatch):
    def fail(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr("brain2d.pipeline.stages.Pipeline.finish", fail)
    captured = capture("idea: a shed")
    assert isinstance(captured.fault, OSError)
    assert [receipt.entry.status for receipt in captured.receipts] == ["unprocessed"]


def test_starting_the_cli_loads_nothing_heavy():
    program = "import sys, brain2d.cli.app; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert not loaded & {"numpy", "httpx", "structlog", "mcp", "brain2d.pipeline", "brain2d.search"}
