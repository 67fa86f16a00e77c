"""Three CTC decoders with one trigram. Each takes (weights, effort) and returns a function of frames."""

import logging
from functools import cache

import numpy as np

from purport.lm import Settings

_LN10 = np.log(10)


class Ours:
    name = "Purport"
    # The trigram's weight, a word's bonus, and the costs of an unknown word and of each of its letters.
    start, steps = (1.2, 2.5, 2.0, -2.0), (0.2, 1.0, 2.0, 0.5)
    # Beam, label beam and width, from quickest to most thorough.
    efforts = ((8, 7, 6), (10, 8, 10), (13, 9, 16), (16, 11, 32), (20, 13, 64), (25, 15, 160))
    usual = 4

    def __init__(self, lm, labels):
        self._lm, self._labels = lm, labels

    def __call__(self, weights, effort):
        settings = Settings(weights[0], 0, *weights[1:], *effort)
        return lambda frames: self._lm.decode(frames, self._labels, count=1, settings=settings)[0].text


class Pyctcdecode:
    name = "pyctcdecode"
    start, steps = (0.7, 2.0, -10.0), (0.2, 1.0, 4.0)  # alpha, beta, unk_score_offset
    efforts = ((6, 5, 4), (8, 6, 8), (10, 8, 16), (12, 10, 32), (16, 12, 100))
    usual = 2

    def __init__(self, lm, labels, kenlm_file):
        from pyctcdecode import build_ctcdecoder

        logging.getLogger("pyctcdecode").setLevel(logging.ERROR)
        self._decoder = build_ctcdecoder([*map(str.lower, labels)], str(kenlm_file), lm.vocabulary[2:])

    def __call__(self, weights, effort):
        def decode(frames):
            self._decoder.reset_params(*map(float, weights))
            return self._decoder.decode(frames, effort[2], -effort[0], -effort[1])

        return decode


class Flashlight:
    """Its lexicon decoder, which cannot spell a word that the trigram lacks."""

    name = "flashlight-text"
    start, steps = (1.0, 1.0, 0.0), (0.2, 1.0, 1.0)  # the trigram's weight, and bonuses for words and gaps
    efforts = ((8, 3, 8), (12, 4, 16), (15, 6, 32), (20, 8, 64), (25, 12, 128), (30, 16, 400))
    usual = 2

    def __init__(self, lm, labels, kenlm_file):
        from flashlight.lib.text.decoder import SmearingMode, Trie
        from flashlight.lib.text.decoder.kenlm import KenLM
        from flashlight.lib.text.dictionary import Dictionary

        self._numbers = {label.lower(): number for number, label in enumerate(labels)}
        self._words = ["<unk>", *(word for word in lm.vocabulary[2:] if self._numbers.keys() >= set(word))]
        self._kenlm = KenLM(str(kenlm_file), Dictionary(self._words))
        self._trie, start = Trie(len(labels), self._numbers["|"]), self._kenlm.start(True)
        for number, word in enumerate(self._words[1:], 1):
            spelling = [self._numbers[letter] for letter in word + "|"]
            self._trie.insert(spelling, number, self._kenlm.score(start, number)[1])
        self._trie.smear(SmearingMode.MAX)

    def __call__(self, weights, effort):
        from flashlight.lib.text.decoder import CriterionType, LexiconDecoder, LexiconDecoderOptions

        scores = weights[0] * _LN10, weights[1], -np.inf, weights[2]
        options = LexiconDecoderOptions(*effort[::-1], *scores, False, CriterionType.CTC)
        gap, blank = self._numbers["|"], self._numbers["<pad>"]
        decoder = LexiconDecoder(options, self._trie, self._kenlm, gap, blank, 0, [], False)

        def decode(frames):
            found = decoder.decode(frames.ctypes.data, *frames.shape)
            best = max(found, key=lambda result: result.score).words if found else []
            return " ".join(self._words[word] for word in best if word >= 0)

        return decode


def descend(errors, start, steps):
    """Return the weights with the fewest errors that steps along each axis reach, halving the steps once."""
    errors, best = cache(errors), tuple(start)
    for scale in (1, 0.5):
        for axis, step in enumerate(steps):
            for sign in (1, -1) if step else ():
                while True:
                    tried = (*best[:axis], round(best[axis] + sign * scale * step, 3), *best[axis + 1 :])
                    if tried[0] <= 0 or errors(tried) >= errors(best):
                        break
                    best = tried
    return best
