"""Errors from a recognizer's first hypothesis, and from its whole list."""

import sys
import time
from pathlib import Path

from msgspec.structs import replace

import purport
from purport.data.projects.sources import read_project
from purport.training import train_project

from .names import read_rows


def dstc2_right(row, result):
    """The intent and the informed slot values must agree with the true acts, "dontcare" aside."""
    informed = {(act[1], act[2]) for act in row["acts"] if act[0] == "inform" and act[2] != "dontcare"}
    return result.intent == row["intent"] and {(slot.slot, slot.value) for slot in result.slots} == informed


def intent_right(row, result):
    return result.intent == row["intent"]


def main(data: Path, split: str = "test"):
    print("| Set | True text (without recognizer rows) | First hypothesis | N-best | Fewer errors | Time |")
    print("|---|---|---|---|---|---|")
    for name, is_right in (("dstc2", dstc2_right), ("snips_asr", intent_right)):
        source = data / "nlu" / name / "train.jsonl.gz"
        engine, project = purport.train(source), read_project([source], {}, None)
        project.examples = [replace(example, nbest=()) for example in project.examples]
        rows = read_rows(data / "nlu" / name / f"{split}.jsonl.gz")
        results = [engine.parse_many([row[field] for row in rows], refuse=False) for field in ("text", "asr")]
        results.append(train_project(project).parse_many([row["text"] for row in rows], refuse=False))
        engine.parse_nbest(rows[0]["nbest"])
        started = time.process_time()
        results.append([engine.parse_nbest(row["nbest"], refuse=False) for row in rows])
        ms = 1000 * (time.process_time() - started) / len(rows)
        clean, first, before, whole = (1 - sum(map(is_right, rows, found)) / len(rows) for found in results)
        errors = f"{clean:.2%} ({before:.2%}) | {first:.2%} | {whole:.2%}"
        print(f"| {name} | {errors} | {1 - whole / first:.1%} | {ms:.2f} ms |")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
