import random

import pytest

import purport
from purport import Entry
from purport.text import strings


@pytest.mark.parametrize("seed", range(3))
def test_pages_agree_with_a_plain_list_through_edits(home, seed, monkeypatch):
    monkeypatch.setattr(strings, "_STEP", 7)
    rng, engine, kept = random.Random(seed), purport.Engine(home.model), {}

    def word():
        return "".join(rng.choices("abAéÉяЯ山", k=rng.randint(1, 4)))

    engine.replace_entries("song", [])
    for _ in range(6):
        added = [Entry(word(), f"{rng.randrange(60)}", (word(),), 5, {"artist": word()}) for _ in range(12)]
        engine.add_entries("song", added)
        kept |= {entry.id: entry for entry in added}
        engine.remove_entries("song", [kept.pop(known) for known in rng.sample(sorted(kept), 3)])
    for text in ("", "a", "Éя", "ЯA", "山", "1", word(), "zzz"):
        pages = [engine.list_entries("song", text, offset=at, limit=7) for at in range(0, 63, 7)]
        found = [each for page in pages for each in page.entries]
        fields = {
            e.id: "\n".join([e.name, e.id, *e.aliases, *e.links.values()]).lower() for e in kept.values()
        }
        assert sorted(each.id for each in found) == sorted(
            known for known in kept if text.lower() in fields[known]
        )
        assert {page.total for page in pages} == {len(found)}
        named = [each.name.lower() == text.lower() for each in found]
        assert named == sorted(named, reverse=True)


def test_a_listed_entry_keeps_its_id_when_its_links_change(home):
    engine = purport.Engine(home.model)
    first, second, _ = engine.list_entries("song", "snow").entries
    assert (first.links, first.count, second.links) == (
        {"artist": "Lena Frost"},
        90,
        {"artist": "Amber Road"},
    )
    engine.add_entries("song", [Entry(first.name, first.id, ("flurry",), 7, {"artist": "Zap"})])
    assert [each.id for each in engine.list_entries("song", "snow", limit=2).entries] == [first.id, second.id]
    assert engine.parse("play flurry").slots[0].id == first.id


def test_each_hypothesis_is_told_why_it_lost(home):
    scored = {
        "play lena frost in the offers": -1.0,
        "play lena frost in the office": -1.1,
        "Play Lena Frost in the office.": -2.0,
        "put on lena frost in the office": -3.0,
        "play amber road in the office": -9.0,
    }
    explained = home.explain_nbest(scored.items())
    assert explained.result == home.parse_nbest(scored.items())
    assert [each.fate for each in explained.standings] == [
        "refused",
        "chosen",
        "same_meaning",
        "same_meaning",
        "recognizer",
    ]
    assert sum(each.share for each in explained.standings) == pytest.approx(1)
    negated = home.explain_nbest(["don't turn on the toaster", "turn on the toaster"])
    assert [each.fate for each in negated.standings] == ["chosen", "barred"]
    several = home.explain_nbest(["pause and turn on the toaster", "turn on the toaster"])
    assert [each.fate for each in several.standings] == ["chosen", "fewer_commands"]
