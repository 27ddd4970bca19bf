import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brain2d.language.lists import split

THREE = ["call the dentist", "Sarah is moving to Leeds", "what if the shed had a green roof"]

SEVERAL = [
    *(
        (heading + gap.join(bullet.format(n + 1) + thought for n, thought in enumerate(THREE)) + "\n", THREE)
        for heading in ("", "Todo\n", "todo:\n", "## Brain dump\n\n")
        for bullet, gap in [
            ("- ", "\n"),
            ("• ", "\n\n"),
            ("{}. ", "\n"),
            ("  * [ ] ", "\n"),
            ("", "\n"),
            ("", "\n\n"),
        ]
    ),
    ("idea: solar kettle\nTODO: tax", ["idea: solar kettle", "TODO: tax"]),
    ("project: kitchen\n- tiles\n- paint\ntodo: tax", ["project: kitchen\n- tiles\n- paint", "todo: tax"]),
    ("private: scan booked\nprivate: tell Jo", ["private: scan booked", "private: tell Jo"]),
    ("- [X] pay rent\n- [ ] book the vet\n✅ call Jo", ["[x] pay rent", "book the vet", "[x] call Jo"]),
    (
        "- plan the trip\n  - flights\n\t- hotel\n- pay rent\n- ",
        ["plan the trip\n  - flights\n\t- hotel", "pay rent"],
    ),
    ("- call the bank about the\nlost card\n- pay rent", ["call the bank about the\nlost card", "pay rent"]),
    (
        "read this essay\nhttps://example.com/a\npay rent",
        ["read this essay\nhttps://example.com/a", "pay rent"],
    ),
    (
        "The garden wall rebuild is waiting on another quote from our mason\npay rent\nJo has twins now",
        [
            "The garden wall rebuild is waiting on another quote from our mason",
            "pay rent",
            "Jo has twins now",
        ],
    ),
    ("dentist Friday\nbins tomorrow", ["dentist Friday", "bins tomorrow"]),
    ("- milk\n- call the vet\n- renew passport", ["milk", "call the vet", "renew passport"]),
    (
        "Met Priya today.\nShe is moving.\n\nRenew the car insurance.",
        ["Met Priya today.\nShe is moving.", "Renew the car insurance."],
    ),
    ("- llamar al banco\n- pagar la luz", ["llamar al banco", "pagar la luz"]),
    ("Zahnarzt anrufen\nMiete bezahlen", ["Zahnarzt anrufen", "Miete bezahlen"]),
    ("1、给妈妈打电话\n2、交房租", ["给妈妈打电话", "交房租"]),
    ("・歯医者に電話する\n・家賃を払う", ["歯医者に電話する", "家賃を払う"]),
]

ONE = [
    "",
    "call the dentist",
    "Todo\n- call the dentist",
    "Shopping\n- milk\n- eggs",
    "Todo\n- milk\n- eggs\n- olive oil",
    "milk\neggs\nwashing up liquid",
    "- [ ] passport\n- [x] phone charger\n- [ ] water bottle\n- [ ] sun hat",
    "- 200 g of plain white flour\n- 2 eggs\n- a pinch of sea salt",
    "- buy milk\n- buy eggs",
    "- 牛奶\n- 鸡蛋",
    "1. Preheat the oven to 180C\n2. Mix the flour and the butter\n3. Bake for twenty minutes",
    "Reset the router:\n1. Find the pin\n2. Check the light",
    "Kitchen\ncall the plumber\norder the tiles",
    "# Call notes\nsend the quote\nbook the van",
    "Jo Bloggs\n12 Mill Lane\nLeeds LS1 4AB",
    "The tide goes out across the sand\nThe gulls are white against the grey\nA boat lies tilted on the land",
    "Take the long road home,\nWalk the ridge at dusk",
    "import os\nprint(os.name)",
    "```\n- call a\n- pay b\n```",
    "I was thinking on the train that we really ought to\ncall the landlord before the winter "
    "and\nget the boiler seen",
    "Call the council about the parking permit that ran out last\nmonth and find out what a new one "
    "costs by Friday",
    "Met Priya today.\nShe is moving.",
    "Met Priya today.\n\nPriya wants a new job.",
    "- Met Priya today\n- she is moving to Leeds",
    "Call the dentist\nAsk about the crown",
    "Order the part\nThen book the garage",
    "The tiles are late.\nCall the supplier.",
    "Hi Tom,\n\nsend the keys\n\ncall the agent",
    "project: kitchen\n- tiles\n- paint",
    "idea: a seed swap\ncall the library\nbook a room",
    "note:\n- call the vet\n- pay rent",
    "private:\n- call the clinic\n- pay the bill",
    "private: test results\ntodo: call the clinic",
    "- call the vet\n- pay rent\n\nThat is all for the week.",
    "- call the vet\n" * 500,
]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("text", "thoughts"), SEVERAL)
def test_separate_thoughts(text, thoughts, end):
    assert split(text.replace("\n", end)) == thoughts


@pytest.mark.parametrize("text", ONE, ids=range(len(ONE)))
def test_one_thought(text):
    for end in ("\n", "\r\n", "\r"):
        assert split(text.replace("\n", end)) == [text.replace("\n", end)]


LINES = st.tuples(
    st.sampled_from(["", "- ", "  - ", "1. ", "\n", "\t", "idea: "]),
    st.sampled_from(["call the vet", "pay rent", "milk", "Ana is moving", "she left", "https://a.example"]),
).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(LINES, max_size=6).map("\n".join))
def test_no_word_is_lost_or_reordered(text):
    def words(text):
        return [word for word in text.split() if word not in ("-", "1.")]

    assert words("\n".join(split(text))) == words(text)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(LINES | st.text(max_size=8), max_size=6).map("\n".join))
def test_any_text_gives_itself_or_thoughts_with_words(text):
    thoughts = split(text)
    assert thoughts == [text] or (len(thoughts) > 1 and all(map(str.strip, thoughts)))


@pytest.mark.parametrize(
    ("line", "count", "thoughts"),
    [
        ("task: pay invoice {}", 2000, 2000),
        ("- [ ] pay invoice {}", 300, 300),
        ("- pay invoice {}", 200, 200),
        ("- pay invoice {}", 201, 1),
        ("task: pay invoice {}", 2001, 1),
    ],
)
def test_a_very_long_list_is_a_document_unless_each_item_says_what_it_is(line, count, thoughts):
    assert len(split("\n".join(map(line.format, range(count))))) == thoughts
