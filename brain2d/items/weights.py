"""The trained models, kept as plain arrays."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from brain2d.items.acts import ActScorer
from brain2d.items.pairs import PairScorer
from brain2d.triage.weights import Vocabulary

SHIPPED = Path(__file__).with_name("weights.npz")


@dataclass(frozen=True)
class Weights:
    fingerprint: str  # of the embedder that they fit
    acts: ActScorer
    # Whether a note means an item, and whether it belongs to a project: with the embedder, then without.
    items: tuple[PairScorer, ...]
    projects: tuple[PairScorer, ...]

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            fingerprint=self.fingerprint,
            grams=self.acts.vocabulary.grams,
            share=self.acts.vocabulary.share,
            # Rounded far more finely than they are known, which halves the file.
            with_meaning=(np.round(self.acts.with_meaning * 64) / 64).astype(np.float16),
            words_only=(np.round(self.acts.words_only * 64) / 64).astype(np.float16),
            hidden=np.stack([scorer.hidden for scorer in self.items + self.projects]),
            output=np.stack([scorer.output for scorer in self.items + self.projects]),
        )


@cache
def shipped() -> Weights:
    with np.load(SHIPPED) as file:
        vocabulary = Vocabulary(file["grams"], file["share"], np.zeros_like(file["share"]))
        acts = ActScorer(vocabulary, file["with_meaning"], file["words_only"])
        scorers = tuple(map(PairScorer, file["hidden"], file["output"]))
        return Weights(str(file["fingerprint"]), acts, scorers[:2], scorers[2:])
