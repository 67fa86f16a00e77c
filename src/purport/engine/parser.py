"""The path of a request, from its text to its result, in the order that it is taken.

A request is decoded into a first reading. Unless it plainly holds several commands, that reading is finished:
its slots get their values, and it is read again wherever a stage knows better. Then comes the verdict.
"""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from ..deciding.evidence import Doubt
from .decoding.decoder import Decoder
from .decoding.layout import BY_WORD, DOUBT, LINKED, STRANGE
from .edits.recalling import Recall
from .encoded import encoding_decoder, is_unsure
from .frames import Frame
from .model import Model
from .request import Request
from .resolving.contrast import CONTRAST, without_contrast
from .resolving.forms.finder import FormFinder
from .resolving.forms.respelling import read_as_listed, read_changed
from .resolving.misheard import Misheard, as_matches
from .resolving.names import SoundsLike
from .resolving.resolver import Resolver
from .resolving.slips import find_slips
from .resolving.survey import Survey
from .results import Result
from .templates.proposing import Proposer
from .verdict import Judge

if TYPE_CHECKING:
    from .conversation.listener import Listener

_UNSURE, _HOPELESS = 0.6, 0.02  # a confidence, and a probability of being in scope


def parse(
    listener: "Listener",
    texts: Sequence[str],
    contexts: Sequence[str] | None,
    request: Request,
    previous: Result | None,
) -> list[Result]:
    readings = listener.parser.decoder.read(texts, contexts, request)
    return [answer(listener, first, request, previous)[0] for first in readings]


def answer(
    listener: "Listener", first: Frame, request: Request, previous: Result | None
) -> tuple[Result, Frame]:
    """Return the result that a first reading leads to, and the reading of the text as one command."""
    parser = listener.parser
    lattice = listener.lattice(first, request) if first.row[LINKED] else None
    if lattice and (several := listener.plainly_several(lattice, first)):
        return several, parser.finish([first], request)[0] if request.traced else first
    [whole] = parser.finish([first], request)
    may_lean = lattice or previous or whole.row[LINKED] == BY_WORD
    if may_lean and (in_context := listener.reconsidered(whole, lattice, request, previous)):
        return in_context, whole
    return parser.judge.conclude(whole, request), whole


class Parser:
    """Reads texts as single commands. Made directly, it knows of no encoder and of no lesson."""

    def __init__(self, model: Model, decoder: Decoder | None = None) -> None:
        self.model = model
        self.decoder = decoder or Decoder(model)
        self.resolver = Resolver(model)
        self.judge = Judge(model)
        self.thorough: Parser | None = None  # with the encoder, which trying out cuts is spared
        self._recall: Recall | None = None
        self._misheard = Misheard(model, self.decoder.boxed, self.resolver.names)
        self._proposer = model.automaton and Proposer(model, model.automaton, self.decoder, self.resolver)
        self._forms = FormFinder(model, self.decoder.boxed)
        self._requiring = any(known.required for known in model.classes)

    @classmethod
    def in_full(cls, model: Model) -> "Parser":
        """Return a parser with the model's encoder and lessons, if it has any."""
        parser = cls(model)
        if model.encoded:
            parser.thorough = cls(*encoding_decoder(model, model.encoded))
        if model.taught:
            parser._recall = Recall(model, parser.resolver)
        return parser

    def read(self, texts: Sequence[str], contexts: Sequence[str] | None, request: Request) -> list[Frame]:
        """Return each text's best reading, with its values and its confidence."""
        return self.finish(self.decoder.read(texts, contexts, request), request)

    def is_settled(self, first: Frame) -> bool:
        """Tell whether the text is known to be one command, as a lesson's is."""
        return bool(self._recall and self._recall.lesson_on(first))

    def finish(self, frames: list[Frame], request: Request) -> list[Frame]:
        """Take first readings through the stages that may improve on them."""
        has_values = request.catalogs.slots or self.resolver.strict or self._proposer or self._requiring
        for at, frame in enumerate(frames):
            if has_values:
                frames[at] = frame = self._completed(frame, request)
            if frame.row[DOUBT] == CONTRAST:
                frames[at] = without_contrast(frame, partial(self._read_changed, frame.context, request))
            elif frame.confidence < _UNSURE and (frame.row[STRANGE] or frame.row[DOUBT] == Doubt.WORDS):
                frames[at] = self._without_slips(frame, request)
        if self.thorough and (unsure := [at for at, one in enumerate(frames) if is_unsure(one, request)]):
            texts, contexts = [frames[at].text for at in unsure], [frames[at].context for at in unsure]
            for at, frame in zip(unsure, self.thorough.read(texts, contexts, request), strict=True):
                frames[at] = frame
        if self._recall:
            return [self._recall.as_taught(frame, request) for frame in frames]
        return frames

    def _completed(self, frame: Frame, request: Request) -> Frame:
        frame = self._with_values(frame, request)
        if self._proposer:
            frame = self._proposer.reconsider(frame, request)
        if self._requiring:
            self.resolver.check_required(frame)
        return frame

    def _with_values(self, frame: Frame, request: Request, respell: bool = True) -> Frame:
        resolver, found = self.resolver, None
        resolver.name(frame, request.catalogs)
        doubtful = self._misheard.is_doubtful(frame, request.catalogs)
        if doubtful or (("'" in frame.text or "’" in frame.text) and self._forms.has_owner(frame)):
            surveyed = self._misheard.survey(frame, request.catalogs)
            if respell and (listed := self._as_listed(surveyed, request)):
                return listed
            if doubtful:
                frame, found = self._second_pass(surveyed, request)
        if not (resolver.strict and frame.slots):
            return frame
        if not found and (idle := resolver.idle_slots(frame, request.catalogs)):
            frame = self.decoder.without_slots(frame, request, idle)
            resolver.name(frame, request.catalogs)
        if resolver.mend(frame, request):
            mended = self.decoder.as_mended(frame, request)
            if mended.number == frame.number:
                mended.spans, mended.slots, frame = frame.spans, frame.slots, mended
        resolver.check(frame, request.catalogs)
        return frame

    def _as_listed(self, surveyed: Survey, request: Request) -> Frame | None:
        """Read again with names as they are listed, unless the first reading has the same and is surer."""
        frame, forms = surveyed.frame, self._forms.find(surveyed, request.catalogs)

        def read(text: str) -> Frame:
            first = self.decoder.read([text], [frame.context] if frame.context else None, request)[0]
            return self._with_values(first, request, respell=False)

        if not forms or not (second := read_as_listed(frame, forms, read)):
            return None
        self.resolver.check(second, request.catalogs)
        same = [slot.id for slot in frame.slots] == [slot.id for slot in second.slots]
        return None if same and frame.confidence > second.confidence else second

    def _second_pass(self, surveyed: Survey, request: Request) -> tuple[Frame, list[SoundsLike]]:
        """Read again with sound-alikes as matches. The first reading stands unless the tagger takes one."""
        frame, found = surveyed.frame, self._misheard.find(surveyed, request.catalogs)
        if not found:
            return frame, []
        second = self.decoder.with_names(frame, request, as_matches(found, request.catalogs))
        tagged = [span[:3] for span in second.spans]
        found = [name for name in found if (name.slot, name.start, name.end) in tagged]
        if not found:
            return frame, []
        self.resolver.name(second, request.catalogs, found)
        return second, found

    def _without_slips(self, frame: Frame, request: Request) -> Frame:
        """Read again with the project's own words in place of those that sound like them."""
        if frame.scope < _HOPELESS or not self.model.own_words:
            return frame
        surveyed = self._misheard.survey(frame, request.catalogs)
        changes, likelihood = find_slips(surveyed, self.model, self.decoder.boxed, self.model.own_words)
        if not changes:
            return frame
        second = read_changed(frame.text, changes, partial(self._read_changed, frame.context, request))
        second.confidence *= likelihood
        return second if second.confidence > max(frame.confidence, _UNSURE) else frame

    def _read_changed(self, context: str, request: Request, text: str) -> Frame:
        """Read a text that a stage has changed, which no stage may change again."""
        return self._completed(self.decoder.read([text], [context], request)[0], request)
