import numpy as np
import pytest

from purport.data.records import Example
from purport.deciding.evidence import SIGNS, Sign
from purport.deciding.scorer import DIRECT, SCOPE, built_in
from purport.training.refining import Trial, _trusting_score


@pytest.mark.parametrize(
    ("intents", "examples", "breadth"), [(150, 1500, 1), (12, 60, 0.012), (6, 2000, 0.1), (0, 2000, 0)]
)
def test_only_a_broad_project_leans_on_the_classifiers_score(intents, examples, breadth):
    held_out = [Example("", f"intent {at % intents}" if intents else None) for at in range(examples)]
    scorer = built_in(encoded=False)
    change = _trusting_score(scorer, Trial(held_out, np.zeros(0), [], []).breadth()).weights - scorer.weights
    slope, shift = change[[Sign.SCORE, SIGNS], DIRECT + SCOPE]
    assert (slope, shift) == pytest.approx((5 * breadth, breadth / 2), abs=1e-5)
    assert np.count_nonzero(change) <= 2
