"""Fitting the two models. The penalties were chosen by holding out each file of examples in turn."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import optimize, sparse

from brain2d.items.acts import ACTS, ActScorer
from brain2d.items.pairs import PairScorer
from brain2d.items.training.corpus import Note
from brain2d.triage.features import Features, Floats
from brain2d.triage.weights import Vocabulary, softmax

_ACT_PENALTY = 0.12
_MEANING_SCALE = 0.8  # of each of the embedder's views, beside each kind of gram
_BORROWED = 0.4  # the weight of an example of the classifier's
_PAIR_PENALTY = 20.0
_NETWORKS, _UNITS = 4, 10


def acts(examples: Sequence[Note], notes: Sequence[Features]) -> ActScorer:
    grams, counts = np.unique(np.concatenate([np.concatenate(n.groups) for n in notes]), return_counts=True)
    share = (counts / len(notes)).astype(np.float32)[counts > 2]
    vocabulary = Vocabulary(grams[counts > 2], share, np.zeros_like(share))
    rows, values = zip(*map(vocabulary.encode, notes), strict=True)
    starts = np.cumsum([0, *map(len, rows)])
    wording = sparse.csr_array(
        (np.concatenate(values), np.concatenate(rows), starts), (len(notes), len(share))
    )
    views = np.array([note.meaning for note in notes], np.float32)
    centre = views.mean(axis=0)
    scale = np.repeat(_MEANING_SCALE / np.sqrt(views.var(axis=0).sum(axis=1)), views.shape[-1])
    meaning = ((views - centre).reshape(len(views), -1) * scale).astype(np.float32)
    both = _regress(wording, meaning, examples)
    both[len(share) : -1] *= scale[:, None]
    both[-1] -= centre.ravel() @ both[len(share) : -1]
    return ActScorer(vocabulary, both, _regress(wording, meaning[:, :0], examples))


def _regress(wording: Any, meaning: Floats, examples: Sequence[Note]) -> Floats:
    """Multinomial logistic regression, in which an example may allow several labels."""
    allowed = np.array([[act in example.acts for act in ACTS] for example in examples], np.float32)
    counted = np.array([[1 if len(example.acts) == 1 else _BORROWED] for example in examples], np.float32)
    dense = np.column_stack([meaning, np.ones(len(meaning), np.float32)])
    grams = wording.shape[1]

    def loss(weights: Floats) -> tuple[float, Floats]:
        chances = softmax(wording @ weights[:grams] + dense @ weights[grams:])
        right = (chances * allowed).sum(axis=1, keepdims=True) + 1e-12
        error = (chances - chances * allowed / right) * counted
        return -(counted * np.log(right)).sum(dtype=np.float64), np.vstack(
            [wording.T @ error, dense.T @ error]
        )

    return _minimise(loss, np.zeros((grams + dense.shape[1], len(ACTS)), np.float32), _ACT_PENALTY)


def pairs(described: Floats, same: Floats, counted: Floats) -> PairScorer:
    centre, spread = described.mean(axis=0), described.std(axis=0) + 1e-3
    inputs = np.column_stack([(described - centre) / spread, np.ones(len(same))]).astype(np.float32)
    networks = [_network(inputs, same, counted, seed) for seed in range(_NETWORKS)]
    hidden = np.hstack([network[:-2] for network in networks])
    hidden[:-1] /= spread[:, None]
    hidden[-1] -= centre @ hidden[:-1]
    output = [*np.concatenate([network[-2] for network in networks]), sum(n[-1].sum() for n in networks)]
    return PairScorer(hidden, (np.array(output) / _NETWORKS).astype(np.float32))


def _network(inputs: Floats, same: Floats, counted: Floats, seed: int) -> Floats:
    """Its hidden layer, then a row for its output and one whose sum is the bias."""

    def loss(weights: Floats) -> tuple[float, Floats]:
        units = np.tanh(inputs @ weights[:-2])
        odds = units @ weights[-2] + weights[-1].sum()
        error = (1 / (1 + np.exp(-odds)) - same) * counted
        hidden = inputs.T @ (error[:, None] * weights[-2] * (1 - units**2))
        slope = np.vstack([hidden, error @ units, np.full(_UNITS, error.sum())])
        return ((np.logaddexp(0, odds) - same * odds) * counted).sum(dtype=np.float64), slope

    start = np.random.default_rng(seed).normal(0, 0.15, (inputs.shape[1] + 2, _UNITS)).astype(np.float32)
    return _minimise(loss, start, _PAIR_PENALTY)


def _minimise(loss: Callable[[Floats], tuple[float, Floats]], start: Floats, penalty: float) -> Floats:
    def penalised(flat: Any) -> tuple[float, Any]:
        value, slope = loss(flat.astype(np.float32).reshape(start.shape))
        return value + penalty / 2 * flat @ flat, slope.ravel() + penalty * flat

    options = {"maxcor": 5, "ftol": 1e-4, "maxiter": 150}
    found = optimize.minimize(penalised, start.ravel(), jac=True, method="L-BFGS-B", options=options)
    return np.asarray(found.x, np.float32).reshape(start.shape)
