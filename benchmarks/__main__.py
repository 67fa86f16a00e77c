"""Reruns the figures: python -m benchmarks DATA_FOLDER [PART...]"""

import subprocess
import sys

PARTS = [
    "small_projects",
    "understanding",
    "deciding",
    "conversation",
    "teaching",
    "speed",
    "tiny",
    "features",
    "training_time",
    "weighting",
    "weighting_paper",
    "weighting_search",
    "names",
    "fresh_names",
    "nbest",
    "projects",
    "server",
    "server_busy",
    "lm",
    "lm_kenlm",
    "speech",
    "weighting_scale",
    "spark",
    "svm",
    "growth",
    "scale",
    "typed_slots",
    "reading",
    "lm_scale",
    "plots",
]

if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(PARTS):
    sys.exit(f"Usage: python -m benchmarks DATA_FOLDER [{' '.join(PARTS)}]")
failed = []
for part in sys.argv[2:] or PARTS:
    print(f"\n## {part}\n", flush=True)
    # A process each, so that one part's memory and caches do not colour the next one's figures.
    if subprocess.run([sys.executable, "-m", f"benchmarks.{part}", sys.argv[1]]).returncode:
        failed.append(part)
sys.exit(f"These parts failed: {', '.join(failed)}" if failed else 0)
