"""`AGENTS.md`: written once, the owner's from then on, and swapped without loss."""

from topics import NOTES, PAGE

from brain2d.brain import local_now
from brain2d.vault import setup
from brain2d.vault.layout import Vault
from brain2d.wiki import method


def test_a_new_vault_has_the_default(offline_owner):
    assert "Karpathy" in "".join(offline_owner.read("AGENTS.md").splitlines()[:6])
    assert offline_owner.read("CLAUDE.md") == "@AGENTS.md\n"
    assert all((offline_owner.vault / name).exists() for name in ("wiki", "raw/.processed", "index.md"))


def test_without_it_ingest_stops_and_capture_goes_on(offline_owner):
    (offline_owner.vault / "AGENTS.md").unlink()
    setup.create(Vault(offline_owner.vault), local_now())  # as at each start of the daemon
    assert offline_owner.capture(NOTES[0])["status"] == "filed"
    assert "AGENTS.md is missing" in offline_owner.run("ingest", code=1).err
    offline_owner.run("init", "--force")
    assert offline_owner.json("ingest")["records"] == 1


def test_force_sets_the_old_aside_and_queues_every_record(offline_owner):
    for note in NOTES:
        offline_owner.capture(note)
    offline_owner.run("ingest")
    old = offline_owner.read(PAGE) + "Mine.\n"
    offline_owner.write(PAGE, old)
    offline_owner.write("AGENTS.md", "My first method.")
    template = offline_owner.write(offline_owner.home / "method.md", "No headings at all.")
    offline_owner.run("init", "--force", "--template", "nowhere.md", code=1)
    assert offline_owner.read(PAGE) == old
    said = offline_owner.run("init", "--force", "--template", template).out
    (aside,) = (offline_owner.vault / ".brain2d/set-aside").iterdir()
    assert str(aside) in said and (aside / PAGE).read_text() == old
    assert (aside / "AGENTS.md").read_text() == "My first method."
    assert offline_owner.read("AGENTS.md") == "No headings at all."
    assert offline_owner.files("wiki") == [] and len(offline_owner.files("raw")) == 3
    assert offline_owner.json("ingest")["statements"] == 3


def test_the_owners_own_files_are_named_and_never_replaced(offline_owner):
    offline_owner.vault = offline_owner.home / "notes"
    theirs = ("AGENTS.md", "CLAUDE.md", "Index.md")
    for name in theirs:
        offline_owner.write(name, "Mine.\n")
    said = offline_owner.run("init", "--vault", offline_owner.vault).out
    assert all(f"{name} is yours" in said for name in theirs)
    assert "Karpathy" in method.read(Vault(offline_owner.vault))
    template = offline_owner.write(offline_owner.home / "method.md", "Another.")
    offline_owner.run("init", "--force", "--template", template)
    for note in NOTES:
        offline_owner.capture(note)
    offline_owner.run("ingest")
    assert all(offline_owner.read(name) == "Mine.\n" for name in theirs)
    assert method.read(Vault(offline_owner.vault)) == "Another."
    assert "Sourdough" in offline_owner.read("brain2d-index.md")
