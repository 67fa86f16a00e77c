"""The intent classifier's solver, against scikit-learn's LinearSVC: python -m benchmarks.svm DATA

Each figure is all of training in a fresh process, with its imports. Accuracy is on the dev split.
"""

import subprocess
import sys
from pathlib import Path

from .understanding import heading, line

SETS = [("hwu64", "train_5", 12), ("snips", "train", 7), ("clinc150", "train", 150)]  # and how many intents

# LinearSVC gets the same rows, costs and tolerance, and its dual solver, which is its quickest on them.
_TRAIN = """import sys, time
from pathlib import Path
import numpy as np
from purport.data.projects.sources import read_examples
from purport.data.records import Project
from purport.intents import training
from purport.training import train_project

def by_liblinear(given, labels, classes, costs, tolerance, near):
    from scipy.sparse import csr_array, hstack
    from sklearn.svm import LinearSVC

    vectors, feature_count, dense = given
    end, used = vectors.starts[-1], costs > 0
    cells = vectors.values[:end].astype(float), vectors.features[:end].copy(), vectors.starts.astype(np.int32)
    rows = hstack([csr_array(cells, (len(labels), feature_count)), csr_array(dense)], "csr")[used]
    rows.sum_duplicates()
    svm = LinearSVC(dual=True, tol=tolerance, random_state=0).fit(rows, labels[used], costs[used])
    weights = np.zeros((rows.shape[1] + 1, training.padded(classes)), np.float32)
    own = svm.classes_ >= 0
    weights[:, svm.classes_[own]] = np.vstack([svm.coef_.T, svm.intercept_])[:, own]
    return np.hsplit(weights, weights.shape[1] // training.WIDTH)

solver, folder, part, count = sys.argv[1:]
if solver == "LinearSVC":
    training.fit_svm = by_liblinear
examples = read_examples(Path(folder, f"{part}.jsonl.gz"))
intents = sorted({example.intent for example in examples} - {"oos"})[: int(count)]
engine = train_project(Project("en", [example for example in examples if example.intent in intents]))
seconds = time.process_time()
dev = [example for example in read_examples(Path(folder, "dev.jsonl.gz")) if example.intent in intents]
results = engine.parse_many([example.text for example in dev], refuse=False)
print(seconds, np.mean([result.intent == example.intent for result, example in zip(results, dev)]))"""


def cost(solver, folder, part, intents):
    output = subprocess.check_output([sys.executable, "-c", _TRAIN, solver, folder, part, str(intents)])
    seconds, accuracy = map(float, output.split())
    return f"{seconds:.2f} s, {100 * accuracy:.1f}%"


def main(data: Path):
    cost("ours", data / "nlu" / SETS[0][0], *SETS[0][1:])  # compiles
    heading("Training: CPU time, intents right", "Purport's solver", "LinearSVC in its place")
    for name, part, intents in SETS:
        cells = (cost(solver, data / "nlu" / name, part, intents) for solver in ("ours", "LinearSVC"))
        line(f"{name}, {intents} intents" + " of 5 examples" * (part == "train_5"), *cells)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
