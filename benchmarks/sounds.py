"""Each language's letter-to-sound rules beside the English ones, on words that espeak-ng says alike.

A catalog holds common words. A homophone of one should find it, and any other word should find nothing.
"""

import subprocess
import sys
from collections import defaultdict
from random import Random

import numpy as np

from purport.catalog.sounds.alignment import SOUND, whole_edges
from purport.catalog.sounds.index import build_sounds
from purport.catalog.sounds.ranker import built_in, describe_rivalry, find_alikes
from purport.catalog.sounds.rules import say
from purport.engine.resolving.misheard import ACCEPTED
from purport.languages import language_file
from purport.text.language import common_words, load_language
from purport.text.tokens import folded_words

VOICES = {code: code for code in ("de", "nl", "fr", "es", "it", "pt", "pl", "ru", "sv")}
VOICES |= {"es": "es-419", "pt": "pt-br", "zh": "cmn-latn-pinyin"}
WORDS, ENTRIES, UNLISTED = 12_000, 300, 1000
SAME = 0.21  # the cost up to which a closed slot takes any word


def by_sound(code):
    """Group the language's words by their phonemes. Spellings that fold to the same count once."""
    words = [
        word for word in common_words(code)[0] if word.isalpha() and len(word) >= (2 if code == "zh" else 4)
    ]
    words = [word for word in words if code not in ("zh", "ru") or not word.isascii()][:WORDS]
    words = [*dict(zip(map("".join, folded_words(words)), words, strict=True)).values()]
    command = ["espeak-ng", "-q", "-x", "-v", VOICES[code]]
    spoken = subprocess.run(command, input=".\n".join(words), text=True, capture_output=True, check=True)
    groups = defaultdict(list)
    for word, phonemes in zip(words, filter(str.strip, spoken.stdout.splitlines()), strict=True):
        unmarked = " ',0123456789_|" if code == "zh" else " ,"  # Chinese is compared without its tones
        groups["".join(sign for sign in phonemes if sign not in unmarked)].append(word)
    return [*groups.values()]


def measure(code, groups, own):
    """Return the shares of homophones found and of other words taken, by an open slot and by a closed one."""
    language, groups = load_language(language_file(code)), Random(0).sample(groups, len(groups))
    pairs = [group for group in groups if len(group) > 1][:ENTRIES]
    others = [group[0] for group in groups if len(group) == 1]
    names = [*(pair[0] for pair in pairs), *others[UNLISTED:]][:ENTRIES]
    index = build_sounds(names, np.arange(len(names)), language, own)

    def taken(word):
        said, bounds = say([word], language, own)
        edges = whole_edges(len(bounds))
        spans, features = find_alikes(index, language.frequencies, said, 0, len(said) - 1, edges, own)
        describe_rivalry(spans, features, len(names))
        odds = np.exp(features @ built_in())
        if not len(odds) or odds.max() < ACCEPTED * (1 + odds.sum()):
            return -1, -1
        row = spans[odds.argmax(), 0]
        return row, row if features[odds.argmax(), SOUND] <= SAME else -1

    found = np.array([taken(pair[1]) for pair in pairs]) == np.arange(len(pairs))[:, None]
    wrong = np.array([taken(word) for word in others[:UNLISTED]]) >= 0
    return len(pairs), [found[:, 0].mean(), wrong[:, 0].mean(), found[:, 1].mean(), wrong[:, 1].mean()]


def main(codes):
    print(
        "| Language | Homophones | Open: found | Open: wrong | Closed: found | Closed: wrong |",
        "|---" * 6 + "|",
        sep="\n",
    )
    for code in codes:
        groups = by_sound(code)
        (count, english), (_, own) = (
            measure(code, groups, rules) for rules in (None, language_file(code).sounds)
        )
        cells = (f"{ours:.1%} ({theirs:.1%})" for ours, theirs in zip(own, english, strict=True))
        print(f"| {code} | {count} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or VOICES)
