"""Trains Rasa's default pipeline and parses with it. It runs under Rasa's own Python, which lacks Purport.

Each argument is a project's JSON file. Its parses are written beside it.
"""

import asyncio
import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def pipeline(language):
    return [
        {"name": "JiebaTokenizer" if language == "zh" else "WhitespaceTokenizer"},
        {"name": "RegexFeaturizer", "case_sensitive": False, "use_word_boundaries": language != "zh"},
        {"name": "LexicalSyntacticFeaturizer"},
        {"name": "CountVectorsFeaturizer"},
        {"name": "CountVectorsFeaturizer", "analyzer": "char_wb", "min_ngram": 1, "max_ngram": 4},
        {"name": "DIETClassifier", "epochs": 100, "constrain_similarities": True, "random_seed": 1},
    ]


def parses(project):
    from rasa.core.agent import Agent
    from rasa.model_training import train_nlu

    steps = pipeline(project["language"])
    with TemporaryDirectory() as scratch:
        config, nlu = Path(scratch, "config.yml"), Path(scratch, "nlu.json")
        config.write_text(
            json.dumps({"recipe": "default.v1", "language": project["language"], "pipeline": steps})
        )
        nlu.write_text(json.dumps({"rasa_nlu_data": project["data"]}))
        agent = Agent.load(train_nlu(str(config), str(nlu), scratch))
        return [asyncio.run(agent.parse_message(text)) for text in project["texts"]]


if __name__ == "__main__":
    os.environ |= {"RASA_TELEMETRY_ENABLED": "false", "RASA_MAX_CACHE_SIZE": "0"}
    for file in map(Path, sys.argv[1:]):
        found = parses(json.loads(file.read_text()))
        file.with_suffix(".parses").write_text(json.dumps(found, default=float))
