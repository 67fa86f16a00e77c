"""Reads a recognizer's n-best lists: our JSON Lines, and the output of Vosk, Kaldi and ESPnet.

Every score comes out as a natural log, higher is better. Lists and utterances keep their order.
"""

from .reading import read_nbest
from .utterances import MAX_DEPTH, Utterance

__all__ = ["MAX_DEPTH", "Utterance", "read_nbest"]
