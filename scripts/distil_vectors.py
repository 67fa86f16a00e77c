"""Makes the word vectors that Purport ships: python scripts/distil_vectors.py CODE...

Each of a language's commonest words goes through sentence encoders by itself. The vectors are joined, cut to
their principal components and rounded to four bits. It needs torch and transformers, and downloads the
encoders, which are by Nils Reimers and Iryna Gurevych under the Apache License 2.0.
"""

import sys
from pathlib import Path

import numpy as np
import torch
import wordfreq
from transformers import AutoModel, AutoTokenizer

FOLDER = Path(__file__).parents[1] / "src" / "purport" / "languages"
MULTILINGUAL = ["paraphrase-multilingual-MiniLM-L12-v2"]
TEACHERS = {"en": [*MULTILINGUAL, "all-MiniLM-L6-v2", "all-mpnet-base-v2"]}
WORDS, SIZE, BATCH = 30_000, 128, 256


def encode(teacher, words):
    name = f"sentence-transformers/{teacher}"
    pieces = AutoTokenizer.from_pretrained(name)(words)["input_ids"]
    network = AutoModel.from_pretrained(name).to(torch.bfloat16).eval()
    lengths = np.array([*map(len, pieces)])
    vectors = np.zeros((len(words), network.config.hidden_size), np.float32)
    with torch.inference_mode():
        for length in np.unique(lengths):  # words of one length need no padding
            rows = np.flatnonzero(lengths == length)
            for batch in np.split(rows, range(BATCH, len(rows), BATCH)):
                states = network(input_ids=torch.tensor([pieces[row] for row in batch])).last_hidden_state
                vectors[batch] = states.float().mean(dim=1).numpy()
    return vectors


def principal(vectors, zipfs, size, whitening):
    """Return unit vectors in the directions that tell words apart, common words counting a little more."""
    weights = 10 ** (zipfs / 4)
    centred = vectors - np.average(vectors, axis=0, weights=weights)
    variances, directions = np.linalg.eigh((centred.T * weights) @ centred)
    reduced = centred @ directions[:, ::-1][:, :size] / variances[::-1][:size] ** (whitening / 2)
    return reduced / np.linalg.norm(reduced, axis=1, keepdims=True)


def distil(code):
    frequencies = wordfreq.get_frequency_dict(code, "small")
    words = sorted(filter(str.isalpha, frequencies), key=lambda word: -frequencies[word])[:WORDS]
    zipfs = np.log10([frequencies[word] for word in words]) + 9
    parts = [principal(encode(name, words), zipfs, 300, 0.5) for name in TEACHERS.get(code, MULTILINGUAL)]
    vectors = principal(np.hstack(parts), zipfs, SIZE, 0)
    np.savez_compressed(
        FOLDER / f"{code}.npz",
        words=np.frombuffer("\n".join(words).encode(), np.uint8),
        vectors=np.rint(1.6 * vectors / vectors.std()).clip(-7, 7).astype(np.int8),
    )


if __name__ == "__main__":
    for code in sys.argv[1:]:
        distil(code)
