"""The wiki without an LLM: topics that several sources share, and those sources' own sentences."""

from collections import Counter
from collections.abc import Iterator

from brain2d.language import extracts
from brain2d.language.lexicon import has_cjk, is_verb
from brain2d.vault.catalog import Catalog
from brain2d.vault.catalog.cache import Cache
from brain2d.wiki import mentions, names, pages, tables
from brain2d.wiki.changes import Change, Cited, Statement
from brain2d.wiki.mentions import ABOUT, DEVOTED, Mention
from brain2d.wiki.shelf import Shelf
from brain2d.wiki.tables import Topic, Witness

_WITNESSES = 12  # the most sources that are consulted about one topic
_PAGES_A_SOURCE = 4
_FULL = 40  # statements, after which a passing mention is not added


class Extractor:
    def __init__(self, cache: Cache, catalog: Catalog, shelf: Shelf) -> None:
        self._cache = cache
        self._catalog = catalog
        self._shelf = shelf

    def changes(self, source: Cited) -> Iterator[Change]:
        """For a source that has been remembered. Each is to be applied before the next is asked for."""
        own = tables.mentions_by(self._cache, source.id)
        # A page that the owner deleted is not to come back under a shorter or longer name.
        unwanted = {word for key in own if self._shelf.was_deleted(own[key].name) for word in key.split()}
        witnesses = {key: self._witnesses(key) for key in own if _counts(key, own[key])}

        def rank(key: str) -> tuple[int, float]:
            return -own[key].weight, -len(witnesses[key]) * 1.7 ** key.count(" ")

        for key in sorted(witnesses, key=rank):
            if len(self._shelf.citing(source.id)) >= _PAGES_A_SOURCE:
                return
            witness = Witness(source, own[key])
            if topic := self._shelf.named(own[key].name):
                if self._belongs(witness, topic):
                    yield Change(topic.name, topic.path, self._statements([witness]))
                continue
            found = [witness, *(other for other in witnesses[key] if other.source.id != source.id)]
            if (
                unwanted.isdisjoint(key.split())
                and _earns_a_page(key, found)
                and not self._is_covered(key, found)
            ):
                yield Change(_name(found), None, self._statements(found))

    def _witnesses(self, key: str) -> list[Witness]:
        found = tables.witnesses(self._cache, key, _WITNESSES)
        return [witness for witness in found if _counts(key, witness.mention)]

    def _belongs(self, witness: Witness, topic: Topic) -> bool:
        if topic in self._shelf.citing(witness.source.id):
            return False
        if witness.mention.weight < ABOUT and topic.statements >= _FULL:
            return False
        there = pages.lines(self._shelf.text(topic.path))
        return not any(names.repeats(line.text, witness.mention.sentences[0]) for line in there)

    def _statements(self, witnesses: list[Witness]) -> list[Statement]:
        found: list[Statement] = []
        for source, mention in witnesses:
            # Each goes above those of its day, so the last is put first.
            for text in reversed(mention.sentences):
                if not any(names.repeats(text, other.text) for other in found):
                    found.append(Statement(source, text))
        return found

    def _is_covered(self, key: str, witnesses: list[Witness]) -> bool:
        """Whether a page of the wiki, or a person's or a project's, is already the place for this."""
        name, words = witnesses[0].mention.name, set(key.split())
        if has_own_page(self._catalog, name):
            return True
        shared = Counter(topic for source, _ in witnesses for topic in self._shelf.citing(source.id))
        for topic, count in shared.items():
            theirs = set(names.key(topic.name).split())
            if count >= len(witnesses) * (0.5 if words & theirs else 0.66):
                return True
        # "Rye starter" has its place on "Starter", until there is much to say.
        broader = len(words) > 1 and any(self._shelf.named(word) for word in words)
        return broader and len(witnesses) < 3 and witnesses[0].mention.weight < DEVOTED


def has_own_page(catalog: Catalog, name: str) -> bool:
    """Whether this is the name of a person or a project."""
    key = names.key(name)
    people, projects = (catalog.sharing_words(folder, name, 10) for folder in ("people", "projects"))
    return any(key == names.key(known) for page in projects for known in (page.name, *page.aliases)) or any(
        set(key.split()) <= set(names.key(known).split())
        for page in people
        for known in (page.name, *page.aliases)
    )


def _counts(key: str, mention: Mention) -> bool:
    """An everyday word has other uses: "sleep rough" is not about sleep."""
    return mention.noun or mentions.is_specific(key) or (mentions.is_subject(key) and not is_verb(key))


def _earns_a_page(key: str, witnesses: list[Witness]) -> bool:
    if any(mention.weight == DEVOTED for _, mention in witnesses):
        return True
    distinct: list[Witness] = []
    for witness in witnesses:
        if not any(names.repeats(witness.mention.sentences[0], w.mention.sentences[0]) for w in distinct):
            distinct.append(witness)
    homes = Counter(source.home for source, _ in distinct)
    if len(homes) < 2 or max(homes.values()) > 0.7 * len(distinct):
        return False
    return _is_borne_out(key, [mention for _, mention in distinct], len(homes))


def _is_borne_out(key: str, said: list[Mention], homes: int) -> bool:
    """The more ordinary a phrase is, the more it takes to show that these are about one thing."""
    if sum(mention.noun for mention in said) < max(2, len(said) / 2):
        return False
    akin = _akin(key, said)
    about = sum(mention.weight >= ABOUT for mention in said)
    evidence = (homes + about + akin) / 2
    # Without spaces between words, a shared phrase is more often chance.
    if homes == 2 and (has_cjk(key) or not (about or " " in key)):
        return False
    if sum(mention.proper for mention in said) >= len(said) / 2 or (" " in key and mentions.is_specific(key)):
        return evidence >= 1.5
    if mentions.is_specific(key) or mentions.is_subject(key):
        return evidence >= 2 and about + akin >= 1
    return evidence >= 2 and about >= max(1, len(said) / 3)


def _akin(key: str, said: list[Mention]) -> float:
    """The share that have more in common with another than the name, as sources on one subject do."""
    contexts = [mentions.telling_words(" ".join(each.sentences)) - extracts.topics(key) for each in said]
    counts = Counter(word for context in contexts for word in context)
    return sum(any(counts[word] > 1 for word in context) for context in contexts) / len(said)


def _name(witnesses: list[Witness]) -> str:
    spellings = Counter(mention.name for _, mention in witnesses)
    proper = sum(mention.proper for _, mention in witnesses) >= len(witnesses) / 2
    name = max(spellings, key=lambda name: (name.islower() != proper, spellings[name]))
    return name[0].upper() + name[1:] if name.split()[0].islower() else name
