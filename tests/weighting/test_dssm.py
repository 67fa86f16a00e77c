from random import Random

import numpy as np
import pytest

from purport.data.evidence.entities import Entity
from purport.text.tokens import tokens_of
from purport.weighting import dssm_index, evidence
from purport.weighting.dssm import NAME, QUERY, Dssm, hashed, train_dssm
from purport.weighting.dssm_pairs import misspelled
from purport.weighting.graph import build_graph
from purport.weighting.graph_rows import columns_of, gathered
from purport.weighting.graph_search import Matcher

_random = Random(0)
SURNAMES = list({"".join(_random.choices("aeioubdklmrst", k=7)): 0 for _ in range(240)})
# Each short form has letters in common with another's long form, and none with its own.
SHORT_FORMS = {"william": "rob", "robert": "meg", "megan": "will"}
PEOPLE = [(f"{long} {last}", f"{short} {last}") for last in SURNAMES for long, short in SHORT_FORMS.items()]


def graph_of(names):
    return build_graph(gathered(columns_of(Entity(own[0], own) for own in names)))


def recall(graph, find, pairs):
    found = find(tokens_of(query for _, query in pairs), 1).found[:, 0]
    return np.mean(
        [row >= 0 and graph.names.get(row) == name for row, (name, _) in zip(found, pairs, strict=True)]
    )


def test_gradients_agree_with_finite_differences():
    random = np.random.default_rng(0)
    layers = [[random.normal(size=(6, 5)), random.normal(size=(5, 4))] for _ in range(2)]
    model = Dssm(random.normal(size=(1 << 15, 6)), tuple(layers))
    inputs = [
        hashed(tokens_of(texts)) for texts in (["rain", "stop it", "gate"], ["raine", "stop", "a gate"])
    ]
    loss, firsts, by_weight = model.gradients(inputs)
    by_trigram = inputs[0].T @ firsts[:3] + inputs[1].T @ firsts[3:]
    checked = [(model.trigrams, by_trigram, (row, 2)) for row in inputs[0].indices[:5]]
    checked += [
        (weights, slopes, (1, 2)) for weights, slopes in zip(layers[0] + layers[1], by_weight, strict=True)
    ]
    for weights, slopes, cell in checked:
        weights[cell] += 1e-6
        assert (model.gradients(inputs)[0] - loss) / 1e-6 == pytest.approx(slopes[cell], rel=0.01, abs=1e-4)
        weights[cell] -= 1e-6


@pytest.mark.parametrize("source", ["aliases", "clicks"])
def test_it_learns_ways_to_say_a_name_that_trigrams_miss(source):
    taught, unseen = PEOPLE[:600], PEOPLE[600:]
    graph = graph_of(own if source == "aliases" and own in taught else own[:1] for own in PEOPLE)
    find = Matcher("dssm", taught if source == "clicks" else ())(graph)
    assert recall(graph, find, unseen) > 0.9
    assert recall(graph, Matcher("trigrams")(graph), unseen) < 0.1


def test_the_index_agrees_with_comparing_every_name(monkeypatch):
    monkeypatch.setattr(dssm_index, "_CELL", 40)
    names, model = [name for name, _ in PEOPLE], train_dssm([], np.random.default_rng(0))
    queries = [names[0].upper(), "", *(misspelled(name, "xyz", _random) for name in names[::4])]
    found, similarities = dssm_index.DssmIndex(model, graph_of(zip(names))).find(tokens_of(queries), 3)
    cosines = model.embed(tokens_of(queries), QUERY) @ model.embed(tokens_of(names), NAME).T
    assert (found[0, 0], similarities[0, 0], found[1].tolist()) == (0, 1, [-1] * 3)
    assert similarities[2:] == pytest.approx(np.take_along_axis(cosines, found, 1)[2:], abs=0.02)
    assert np.mean(found[2:, 0] == cosines[2:].argmax(axis=1)) > 0.95


def test_a_sampled_page_keeps_its_most_clicked_queries_in_any_order_of_rows(monkeypatch):
    monkeypatch.setattr(evidence, "_PAGES", 5)
    rows = [
        (f"query {page} {clicks}", f"page {page}", clicks) for page in range(40) for clicks in range(1, 9)
    ]
    samples = []
    for order in (rows, _random.sample(rows, len(rows))):
        pages, batches = evidence.Pages(), [order[at : at + 7] for at in range(0, len(rows), 7)]
        assert [*pages.watching(batches)] == batches
        samples.append(pages.queries())
    assert samples[0] == samples[1]
    assert [[query[-1] for query in queries] for queries in samples[0]] == [[*"876543"]] * 5
