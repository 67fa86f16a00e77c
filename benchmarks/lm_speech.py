"""Word error on news articles spoken by Piper and decoded by PocketSphinx. The speech is synthetic.

The recognizer decodes once, with the exported trigram. The bigram's lists come from the same lattices, which
flatters it a little. Audio and lattices are kept in the user's cache folder.
"""

import gzip
import json
import os
import re
from functools import cache, partial
from pathlib import Path
from tempfile import NamedTemporaryFile

import msgspec
import numpy as np
from platformdirs import user_cache_path

import purport.lm
from purport.storage import replacing

from .lm_runs import SMOOTHINGS, table

CACHE = user_cache_path("purport-benchmarks") / "lm-speech"
VOICES = ("ljspeech", "john")
SENTENCES, DEPTH = 500, 100


def articles(corpus):
    """Yield (article number, sentence number, text) for whole articles, in a fixed random order."""
    texts = gzip.decompress(corpus.read_bytes()).decode().strip().split("\n\n")
    spoken = 0
    for article in np.random.default_rng(0).permutation(len(texts)).tolist():
        for number, sentence in enumerate(texts[article].splitlines()):
            spoken += 1
            yield article, number, sentence
        if spoken >= SENTENCES:
            return


@cache
def voice(name):
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from piper import PiperConfig, PiperVoice

    stem = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    model, config = (hf_hub_download("rhasspy/piper-voices", stem + ending) for ending in ("", ".json"))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)
    return PiperVoice(session=session, config=PiperConfig.from_dict(json.loads(Path(config).read_text())))


def speak(name, article, sentence):
    """Return 16 kHz samples of the sentence. Articles take turns between the voices."""
    from scipy.signal import resample_poly

    path = CACHE / f"{name}.raw"
    if not path.exists():
        chunks = voice(VOICES[article % len(VOICES)]).synthesize(sentence + ".")
        samples = resample_poly(np.concatenate([chunk.audio_float_array for chunk in chunks]), 320, 441)
        CACHE.mkdir(parents=True, exist_ok=True)
        path.write_bytes((np.pad(samples, 2400) * 20000).astype("<i2").tobytes())
    return path.read_bytes()


# eSpeak's American phonemes as the acoustic model's, for the words that its dictionary lacks.
PHONES = dict(
    re.findall(
        r"(\S+):(\S+)",
        "aɪ:AY aʊ:AW eɪ:EY oʊ:OW ɔɪ:OY tʃ:CH dʒ:JH ɑ:AA æ:AE a:AE ʌ:AH ə:AH ɐ:AH ɔ:AO o:AO ɛ:EH e:EH ɚ:ER "
        "ɜ:ER ɪ:IH ᵻ:IH i:IY ʊ:UH u:UW b:B d:D ð:DH f:F ɡ:G h:HH k:K x:K l:L m:M n:N ŋ:NG p:P ɹ:R r:R s:S "
        "ʃ:SH t:T ɾ:T ʔ:T θ:TH v:V w:W j:Y z:Z ʒ:ZH",
    )
)


@cache
def decoder(arpa, words):
    from piper.phonemize_espeak import EspeakPhonemizer
    from pocketsphinx import Decoder

    recognizer, speller = Decoder(loglevel="FATAL"), EspeakPhonemizer()
    for word in words:
        if recognizer.lookup_word(word) is None:
            sounds = re.findall("|".join(PHONES), "".join(speller.phonemize("en-us", word)[0]))
            recognizer.add_word(word, " ".join(map(PHONES.get, sounds)), update=False)
    recognizer.add_lm_file("news", str(arpa))
    recognizer.activate_search("news")
    return recognizer


def decode(name, article, sentence, arpa, words):
    """Return what the recognizer heard, and its word lattice."""
    path = CACHE / f"{name}.json.gz"
    if not path.exists():
        recognizer = decoder(arpa, words)
        recognizer.start_utt()
        recognizer.process_raw(speak(name, article, sentence), full_utt=True)
        recognizer.end_utt()
        heard = recognizer.hyp().hypstr
        with NamedTemporaryFile("r") as lattice, replacing(path) as file:
            recognizer.get_lattice().write(lattice.name)
            file.write(gzip.compress(json.dumps([heard, Path(lattice.name).read_text()]).encode(), 1))
    return json.loads(gzip.decompress(path.read_bytes()))


def lists(runs, split, order):
    """Return a split's n-best lists under the n-gram of this order."""
    path = runs.work / f"speech-{split}-{order}.jsonl"
    if not path.exists():
        import kenlm

        from .lm_lattice import Lattice

        models = {n: kenlm.Model(str(runs.arpa("news", n))) for n in (2, 3)}
        words, rows = runs.model("news", "off").vocabulary[2:], {n: [] for n in models}
        for article, number, sentence in articles(runs.data / f"corpora/news/{split}.txt.gz"):
            name = f"{split}-{article}-{number}"
            lattice = Lattice(decode(name, article, sentence, runs.arpa("news"), words)[1], models[2])
            for n, model in models.items():
                nbest = lattice.nbest(model, DEPTH)
                rows[n].append({"id": name, "document": article, "reference": sentence, "nbest": nbest})
        for n in models:
            (runs.work / f"speech-{split}-{n}.jsonl").write_bytes(
                msgspec.json.Encoder().encode_lines(rows[n])
            )
    return purport.lm.read_nbest(path)


def speech(runs):
    def measure(kind, order):
        lm, test = runs.model("news", kind, order), lists(runs, "test", order)
        choices = purport.lm.rescore(lm, test, purport.lm.tune_weights(lm, lists(runs, "dev", order)))
        return msgspec.to_builtins(purport.lm.word_error(lm, test, [choice.rank for choice in choices]))

    kinds = ("off", *SMOOTHINGS, "cache", "auto")
    columns = []
    for order in (2, 3):
        results = [runs.remembered(f"speech-{kind}-{order}", partial(measure, kind, order)) for kind in kinds]
        first, oracle = (results[0][name]["percent"] for name in ("first", "oracle"))
        cells = [
            f"{result['rescored']['percent']:.2f} ({-result['gain']['percent'] / first:+.1%}; "
            f"{-result['gain']['low'] / first:+.0%} to {-result['gain']['high'] / first:+.0%})"
            for result in results
        ]
        columns.append([f"{first:.2f}", *cells, f"{oracle:.2f}"])
    title = (
        f"Word error on {results[0]['utterances']} synthetic news sentences, {DEPTH}-best, with 95% intervals"
    )
    table(
        title,
        ["`--semantic`", "Bigram", "Trigram"],
        zip(["First hypothesis", *kinds, "Oracle"], *columns, strict=True),
    )
