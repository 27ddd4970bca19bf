import pytest

from brain2d.vault import privacy
from brain2d.vault.privacy import Gate, Source


@pytest.mark.parametrize(
    ("glob", "path"),
    [
        ("people/**", "people/sarah.md"),
        ("people/**", "People/work/Sarah.md"),
        ("people/", "people/work/sarah.md"),
        ("people", "people/sarah.md"),
        ("PEOPLE/*", "people/work/sarah.md"),
        ("./people/", "people/sarah.md"),
        ("/people", "admin/../people/sarah.md"),
        ("*.pdf", "assets/20270101-Tax.PDF"),
        ("**/*.pdf", "tax.pdf"),
        ("library/**/scan-?.md", "library/scan-1.md"),
        ("health/", "inbox/health/knee.md"),
        ("sant\u00e9/", "sante\u0301/genou.md"),
        ("diary [old]/", "diary [old]/monday.md"),
    ],
)
def test_excluded(glob, path):
    assert not Gate(["other/", glob]).allows(Source("words", ("ideas/fine.md", path)))


@pytest.mark.parametrize(
    ("glob", "path"),
    [
        ("people/**", "ideas/people.md"),
        ("people", "peoples/sarah.md"),
        ("/health", "inbox/health/knee.md"),
        ("*.pdf", "library/about-pdf.md"),
        ("people/*.md", "people/work/photo.jpg"),
        ("", "people/sarah.md"),
    ],
)
def test_not_excluded(glob, path):
    assert Gate([glob]).allows(Source("words", (path,)))


@pytest.mark.parametrize("mark", ["private", "flagged", "withdrawn"])
def test_a_mark_withholds(mark):
    assert not Gate([]).allows(Source("words", **{mark: True}))


def test_a_logged_source_does_not_show_its_text():
    assert "secret" not in repr(Source("secret"))


MARKED = [
    *("See the doctor on Friday. Private, don't share", "Omar is in debt, keep it between us"),
    *(
        "## Private ##",
        "call Jo, private",
        "# Private thoughts on Tom",
        "# My private diary",
        "Private -Tom is ill",
    ),
    *("private: x y", "PRIVATE: x y", "Private - idea: x", "Private – x", "private—x", "Private, idea: x"),
    *(
        "[private] x",
        "[Private]: x",
        "(private) x",
        "x (private)",
        "{private} x",
        "<private> x",
        "[[private]] x",
    ),
    *("x #private", "#Private x", "x #private/health y", "x @private", "x #work/private", "🔒 x", "x 🔒"),
    *("# Private\nx", "## PRIVATE\r\n\r\nx", "x\n\n### Private notes\ny", "Private\nx", "x\n**Private**"),
    *("**Private:** x", "**private** x", "Private. Sam is ill", "Private! x", "PRIVATE pay the loan back"),
    *("private idea: x", "Private note - x", "idea (private): x", "idea private: x", "idea: private: x"),
    *("- [ ] private: x", "1. private: x", "> private: x", "x\nprivate: y", "\ufeffprivate: x", "private：x"),
    *("Sam is ill - private", "Sam is ill. Private.", "Sam is ill, keep this private", "This is private: x"),
    *("private:: true\nx", "confidential: x", "Private & confidential\nx", "secret: a party for Jo"),
    *("privat: x", "privado: x", "Privé : x", "prive\u0301: x", "私密：x", "priv: x", "private | x"),
]
UNMARKED = [
    *("Book a private room", "Private tutor for Sam on Thursday", "private-school fees are due"),
    *("Private equity: a reading list", "is the beach private?", "ask if the road is private or public"),
    *("PRIVATE LESSON AT FIVE", "watch Saving Private Ryan", "toothpaste (sensitive)", "secret santa: Jo"),
    *("https://example.org/docs#private", "[private](https://example.org)", "#privateer", "private:: false"),
    *("```cpp\nprivate:\n  int x;\n```", "use `#private` fields", "privacy: read the policy", "Privet hedge"),
]


@pytest.mark.parametrize("text", MARKED)
def test_every_spelling_of_the_mark(text):
    assert privacy.is_marked(text)
    assert privacy.file_is_private("Notes/a.md", text)


@pytest.mark.parametrize("text", UNMARKED)
def test_the_word_alone_is_no_mark(text):
    assert not privacy.is_private(text)


@pytest.mark.parametrize(
    ("keys", "private"),
    [
        *((keys, True) for keys in ("private: true", "Private: Yes", "PRIVATE: y", '"private": "x"')),
        *((keys, True) for keys in ("is_private: 1", "private:\n  - true", "confidential: true")),
        *((keys, True) for keys in ("tags: [private]", "Tags:\n  - a\n  - '#Private'", "tags: a private")),
        *((keys, True) for keys in ("tag: private/health", "visibility: Private", "title: '[private] x'")),
        *((keys, True) for keys in ("a: [\nprivate: true", "{private: true}", "safety_note: odd")),
        *((keys, True) for keys in ("password: swordfish", "bank:\n  pin: 4821")),
        *((keys, False) for keys in ("private: false", "private: No # for now", "private:", "private: ''")),
        *((keys, False) for keys in ("tags: [private-equity]", "title: Private tutor", "type: private room")),
        ("name: Reset my password\ntags: [password]\nid: lcugo27m", False),
    ],
)
def test_frontmatter(keys, private):
    for ending in ("\n", "\r\n"):
        assert privacy.file_is_private("a.md", f"---\n{keys}\n---\nWords.\n".replace("\n", ending)) is private


@pytest.mark.parametrize(
    ("path", "private"),
    [
        *(
            (path, True)
            for path in ("Private/a.md", "inbox/_private/a.png", "private.md", "a/Private - x.md")
        ),
        *((path, True) for path in ("inbox/scan (private).pdf", "private_notes.txt", "/home/a/private/x.md")),
        *((path, True) for path in ("private_diary_2026.md", "2026-12-29 private.md")),
        *((path, False) for path in ("admin/private-room.md", "Private equity/a.md", "/private/var/a.md")),
    ],
)
def test_names(path, private):
    assert Gate([]).allows(Source("", (path,))) is not private
