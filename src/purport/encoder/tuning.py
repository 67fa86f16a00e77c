"""Tunes an encoder to tell a project's classes and tags apart."""

import logging
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..numeric.arrays import Bools, Floats, Ints, Longs
from ..numeric.kernels import cores
from .bert import Bert, Layer

log = logging.getLogger(__name__)

RATE, HEAD_RATE, WARM_UP = 4e-4, 6e-3, 0.06
_RATE_SIZE = 6 * 384  # layers times width; a larger encoder needs smaller steps
BATCH = 32
SHARPNESS = 16.0  # nats for a cosine of 1
NO_CLASS = 0.3  # the cosine that stands for being in none
SMOOTHING = 0.05
SWAPPED = 0.08  # of the pieces, so that the tags go by the context too
_FOR_CENTRES = 8  # rows of a class


class Labelled(NamedTuple):
    pieces: Longs
    owned: Bools  # (tokens, pieces)
    tags: Ints  # by token; -1 where the row tells nothing of them
    number: int  # of its class, or -1


class Tuner:
    """Learns a direction for each class among the sentence vectors, and each tag among the token vectors."""

    def __init__(self, bert: Bert, examples: Sequence[Labelled], classes: int, tags: int, seed: int) -> None:
        torch.set_num_threads(cores())
        self._bert, self._examples, self._random = bert, examples, np.random.default_rng(seed)
        self._layers = [
            [[torch.tensor(part, requires_grad=True) for part in affine] for affine in layer]
            for layer in bert.layers
        ]
        # Without instructions for it, bfloat16 is the slower one.
        self._precision = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
        self._lengths = np.array([len(example.pieces) for example in examples])
        self._said = np.concatenate([example.pieces[1:-1] for example in examples])
        self._classes = torch.zeros(classes, bert.pieces.shape[1], requires_grad=True)
        self._tags = torch.zeros(tags, bert.pieces.shape[1], requires_grad=True)
        self._rates = RATE * min(_RATE_SIZE / (len(bert.layers) * bert.pieces.shape[1]), 1), HEAD_RATE
        body = [part for layer in self._layers for affine in layer for part in affine]
        self._optimizer = torch.optim.Adam(
            [{"params": body}, {"params": [self._classes, self._tags]}], betas=(0.9, 0.98), fused=True
        )

    def study(self, rounds: Sequence[Longs], pace: float = 1.0) -> None:
        """Go through each round's examples, at a rate that rises to `pace` times the usual and falls to 0."""
        if not self._classes.any():
            self._start_at_centres(rounds[0])
        batches = [batch for rows in rounds for batch in self._batches(rows)]
        for step, batch in enumerate(batches):
            done = (step + 0.5) / len(batches)
            for group, rate in zip(self._optimizer.param_groups, self._rates, strict=True):
                group["lr"] = pace * rate * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            self._loss(batch).backward()
            self._optimizer.step()
            self._optimizer.zero_grad()
            if step and step % 250 == 0:
                log.info("Tuned for %d of %d steps.", step, len(batches))

    def result(self) -> tuple[Bert, Floats, Floats]:
        """Return the encoder, the classes' unit vectors, and what turns a token's vector to log odds."""
        layers = [
            Layer(*((weights.detach().numpy(), biases.detach().numpy()) for weights, biases in layer))
            for layer in self._layers
        ]
        classes, tags = functional.normalize(self._classes.detach()), SHARPNESS * self._tags.detach()
        return self._bert._replace(layers=layers), classes.numpy(), tags.numpy()

    def _start_at_centres(self, rows: Longs) -> None:
        """Random directions would first pull the encoder away from what it knows."""
        numbers = np.array([self._examples[row].number for row in rows])
        chosen = [rows[numbers == number][:_FOR_CENTRES] for number in range(len(self._classes))]
        with torch.no_grad():
            for batch in self._batches(np.concatenate(chosen)):
                sentences = self._vectors(*self._padded(batch))[0]
                self._classes.index_add_(0, torch.tensor([example.number for example in batch]), sentences)
            centres = functional.normalize(self._classes)
            # Not all that they share is taken away, or a lone class would have no direction.
            self._classes.copy_(functional.normalize(centres - 0.9 * centres.mean(dim=0)))

    def _batches(self, rows: Longs) -> Iterator[list[Labelled]]:
        """Examples of about one length go together, to need little padding."""
        rows = rows[np.argsort(self._lengths[rows] + 1.5 * self._random.random(len(rows)))]
        for first in self._random.permutation(range(0, len(rows), BATCH)):
            yield [self._examples[row] for row in rows[first : first + BATCH]]

    def _padded(self, batch: list[Labelled]) -> tuple[Longs, Bools]:
        lengths = np.array([len(example.pieces) for example in batch])
        present = np.arange(lengths.max()) < lengths[:, None]
        pieces = np.zeros(present.shape, np.int64)
        pieces[present] = np.concatenate([example.pieces for example in batch])
        return pieces, present

    def _loss(self, batch: list[Labelled]) -> Tensor:
        pieces, present = self._padded(batch)
        swapped = present[:, 2:] & (self._random.random(present[:, 2:].shape) < SWAPPED)
        pieces[:, 1:-1][swapped] = self._random.choice(self._said, swapped.sum())
        sentences, states = self._vectors(pieces, present)
        cosines = sentences @ functional.normalize(self._classes).T
        odds = SHARPNESS * functional.pad(cosines, (1, 0), value=NO_CLASS)
        numbers = torch.tensor([example.number + 1 for example in batch])
        loss = functional.cross_entropy(odds, numbers, reduction="sum", label_smoothing=SMOOTHING)
        if len(self._tags):
            owned = np.zeros((len(batch), max(len(each.tags) for each in batch), pieces.shape[1]), np.float32)
            tags = np.full(owned.shape[:2], -1)
            for row, example in enumerate(batch):
                owned[row, : len(example.tags), : len(example.pieces)] = example.owned
                tags[row, : len(example.tags)] = example.tags
            tokens = functional.normalize((torch.from_numpy(owned) @ states)[tags >= 0])
            odds, wanted = SHARPNESS * tokens @ self._tags.T, torch.from_numpy(tags[tags >= 0])
            loss += 0.5 * functional.cross_entropy(odds, wanted, reduction="sum")
        return loss / BATCH

    def _vectors(self, pieces: Longs, present: Bools) -> tuple[Tensor, Tensor]:
        """Return a unit vector for each text, and the vectors of its pieces."""
        bert, (count, length), mask = self._bert, pieces.shape, torch.from_numpy(present)
        absent = torch.where(mask, 0, -torch.inf)[:, None, None]

        def linear(states: Tensor, affine: Sequence[Tensor]) -> Tensor:
            return functional.linear(*(part.to(self._precision) for part in (states, *affine)))

        def normed(states: Tensor, norm: Sequence[Tensor]) -> Tensor:
            return functional.layer_norm(states, states.shape[-1:], norm[0], norm[1], bert.epsilon)

        # The pieces' own vectors stay as they are, so that words outside the examples keep their places.
        states = normed(
            torch.from_numpy(bert.pieces[pieces] + bert.places[:length]), [*map(torch.tensor, bert.norm)]
        )
        for attention, mixing, mixed_norm, widening, narrowing, narrowed_norm in self._layers:
            roles = linear(states, attention).view(count, length, 3, bert.heads, -1).permute(2, 0, 3, 1, 4)
            # On texts this short, PyTorch's own attention would make a step 40% slower.
            queries, keys, values = roles.to(torch.float32, memory_format=torch.contiguous_format)
            shares = (queries @ keys.mT * keys.shape[-1] ** -0.5 + absent).softmax(dim=-1)
            states = normed(states + linear((shares @ values).transpose(1, 2).flatten(2), mixing), mixed_norm)
            wide = functional.gelu(linear(states, widening))
            states = normed(states + linear(wide, narrowing), narrowed_norm)
        return functional.normalize((states * mask[..., None]).sum(dim=1)), states
