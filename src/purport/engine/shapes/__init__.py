"""Results in the shapes that Rasa's and Snips' clients expect."""

from .rasa import rasa_shortcut, to_rasa
from .snips import to_snips

__all__ = ["rasa_shortcut", "to_rasa", "to_snips"]
