import subprocess
import sys
from importlib import import_module

import pytest

import purport

# What the docs of 0.1 taught. Programs import these, so they stay.
TAUGHT = {
    "purport": "DataError Engine Entry Hypothesis ModelError PurportError RequestError load train",
    "purport.data.projects.sources": "read_examples read_project",
    "purport.data.records": "Evidence Example",
    "purport.engine.shapes": "to_rasa to_snips",
    "purport.evaluation": "cross_validate evaluate run_trial score write_report",
    "purport.example": "write_example",
    "purport.values": "resolve",
    "purport.weighting.table": "weigh_file",
}


@pytest.mark.parametrize("module", TAUGHT)
def test_a_taught_path_leads_to_what_the_top_level_has(module):
    for name in TAUGHT[module].split():
        assert getattr(import_module(module), name) is getattr(purport, name)


def test_the_language_model_keeps_its_names():
    assert all(
        callable(getattr(purport.lm, name))
        for name in ("load", "read_nbest", "rescore", "train", "word_error")
    )


def test_every_export_is_there_and_listed():
    assert {"Explanation", "RankedIntent", "Refusal"} <= set(purport.__all__) <= set(dir(purport))
    assert all(getattr(purport, name).__name__.endswith(name) for name in purport.__all__)


def test_importing_loads_nothing_but_the_errors():
    script = "import sys, purport; print(*sorted(name for name in sys.modules if 'purport' in name))"
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"purport", b"purport.errors"]
