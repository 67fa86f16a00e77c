"""N-gram language models with a semantic memory of the whole document, and n-best rescoring."""

from ..data.nbest import Utterance, read_nbest
from .decoding.decoder import Transcript, Word
from .decoding.layout import Settings
from .error_rates import WordError, word_error
from .exploring import Explorer
from .history import History
from .model import LanguageModel, Perplexity, load
from .rescoring import Choice, Weights, rescore, tune_weights
from .training import import_arpa, train

__all__ = [
    "Choice",
    "Explorer",
    "History",
    "LanguageModel",
    "Perplexity",
    "Settings",
    "Transcript",
    "Utterance",
    "Weights",
    "Word",
    "WordError",
    "import_arpa",
    "load",
    "read_nbest",
    "rescore",
    "train",
    "tune_weights",
    "word_error",
]
