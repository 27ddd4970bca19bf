"""`python -m brain2d.items.training [--check]`"""

import sys
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from brain2d.items import acts, pairs, weights
from brain2d.items.training import corpus, fit
from brain2d.models import embedder
from brain2d.triage.features import Floats


class Training:
    def __init__(self, model: embedder.Embedder) -> None:
        self._fingerprint = model.fingerprint
        self._senses = pairs.Senses(model, remembered=None), pairs.Senses(None)
        self.notes, self.pairs = corpus.read()
        self._features = {note.text: acts.describe(note.text, model) for note in self.notes}

    def fitted(self, held_out: Collection[str] = ()) -> weights.Weights:
        notes = [note for note in self.notes if note.source not in held_out]
        scorer = fit.acts(notes, [self._features[note.text] for note in notes])
        known = [pair for pair in self.pairs if pair.note.source not in held_out]
        same = np.array([pair.same for pair in known], np.float32)
        scorers = (
            fit.pairs(np.stack([self._described(pair, scorer, senses) for pair in known]), same)
            for senses in self._senses
        )
        return weights.Weights(self._fingerprint, scorer, *scorers)

    def _chances(self, text: str, scorer: acts.ActScorer, senses: pairs.Senses) -> acts.Chances:
        note = self._features[text]
        return scorer.chances(note if senses.embedder else replace(note, meaning=None))

    def _described(self, pair: corpus.Pair, scorer: acts.ActScorer, senses: pairs.Senses) -> Floats:
        chances = self._chances(pair.note.text, scorer, senses)
        return pairs.describe(pair.note.text, chances, pair.item, pair.kind, senses)

    def check(self, source: str) -> str:
        fitted, senses = self.fitted([source]), self._senses[0]
        notes = [note for note in self.notes if note.source == source]
        right = [self._chances(note.text, fitted.acts, senses).best() in note.acts for note in notes]
        hard = [pair for pair in self.pairs if pair.note.source == source and pair.is_hard]
        told = [(fitted.pairs.odds(self._described(p, fitted.acts, senses)) > 0) == p.same for p in hard]
        return f"{source}: acts {np.mean(right):.1%}" + (f", pairs {np.mean(told):.1%}" if told else "")


def main() -> None:
    embedder.download(embedder.DEFAULT_MODEL, progress=True)
    model = embedder.load(embedder.DEFAULT_MODEL)
    assert model
    training = Training(model)
    if "--check" in sys.argv:
        for source in sorted({note.source for note in training.notes} - {"classifier"}):
            print(training.check(source), flush=True)
    else:
        training.fitted().save(weights.SHIPPED)


if __name__ == "__main__":
    main()
