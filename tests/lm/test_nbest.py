import json

import pytest

from purport.data.nbest import MAX_DEPTH, read_nbest
from purport.errors import DataError

LATTICES = """talk-7-01-1
0 1 <eps>
1 2 RED 2,100,1_2_3
2 3 FOX 1.5,50,
3 0.5,0,

talk-7-01-2
0 1 READ 6,140,
1
"""


def lists(utterances):
    return [[(heard.text, heard.score) for heard in utterance.nbest] for utterance in utterances]


def test_json_lines_keep_their_order_and_fields(write):
    row = {
        "id": "a",
        "document": 3,
        "reference": "b",
        "nbest": [{"text": "a", "score": -2}, {"text": "", "score": 0}],
    }
    first, second = read_nbest(write(f'{json.dumps(row)}\r\n\r\n{{"nbest": ["c"]}}'.encode("utf-16")))
    assert (first.id, first.document, first.reference, second.id) == ("a", 3, "b", 2)
    assert lists([first, second]) == [[("a", -2), ("", 0)], [("c", None)]]


@pytest.mark.parametrize("shape", ["{}\n{}\n{}", "[{},\n{}, {}]"])
def test_vosk_results_are_read_as_printed(write, shape):
    results = [
        {"partial": "red"},
        {
            "alternatives": [
                {"confidence": 212.4, "text": " red fox", "result": []},
                {"confidence": 140, "text": ""},
            ]
        },
        {"text": "stop"},
    ]
    path = write(shape.format(*(json.dumps(result, indent=2) for result in results)))
    assert lists(read_nbest(path)) == [[("red fox", 212.4), ("", 140)], [("stop", None)]]


def test_a_markdown_fence_is_no_part_of_the_lists(write):
    fenced = '```json\n{"nbest": [{"text": "a", "score": -2}]}\n```\n'
    assert lists(read_nbest(write(fenced))) == [[("a", -2)]]


def test_kaldi_costs_are_negated_and_scaled(write):
    (utterance,) = read_nbest(write(LATTICES), references=write("talk-7-01 RED FOX\n", "ref.txt"))
    assert (utterance.id, utterance.document, utterance.reference) == ("talk-7-01", "talk-7", "RED FOX")
    assert lists([utterance]) == [[("RED FOX", -19), ("READ", -20)]]
    assert utterance.graph_scores == (-4, -6)
    assert lists(read_nbest(write(LATTICES), acoustic_scale=1)) == [[("RED FOX", -154), ("READ", -146)]]


def test_kaldi_archives_need_their_symbol_table(write):
    write("u-10 2\nu-2 1 2\n", "nbest/text")
    write("u-10 3\nu-2 1\n", "nbest/lm_cost")
    folder = write("u-10 20\nu-2 10\n", "nbest/ac_cost").parent
    symbols = write("<eps> 0\nred 1\nfox 2\n", "words.txt")
    assert lists(read_nbest(folder, symbols=symbols)) == [[("red fox", -2), ("fox", -5)]]
    with pytest.raises(DataError, match=r"words\.txt"):
        read_nbest(folder)


def test_the_archives_of_kaldis_rescoring_recipe_may_hold_spoken_digits(write):
    write("u-1 1\n", "archives.1/words")
    write("u-1 9\n", "archives.1/lmwt.nolm")
    write("u-1 3\n", "archives.1/lmwt.withlm")
    folder = write("u-1 20\n", "archives.1/acwt").parent
    assert lists(read_nbest(folder, symbols=write("7 1\n"))) == [[("7", -5)]]


def test_espnet_folders_are_read_in_number_order(write, tmp_path):
    for job, rank, text, score in [
        (10, 1, "b-1", "b-1 0.0"),
        (2, 10, "a-1 TEN", "a-1 tensor(-9.5, device='cuda:0')"),
        (2, 1, "a-1 ONE", "a-1 tensor(-1.)"),
        (2, 2, "a-1 TWO", "a-1 -2e0"),
    ]:
        write(text, f"logdir/output.{job}/{rank}best_recog/text")
        write(score, f"logdir/output.{job}/{rank}best_recog/score")
    assert lists(read_nbest(tmp_path)) == [[("ONE", -1), ("TWO", -2), ("TEN", -9.5)], [("", 0)]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", ":1: there are no n-best lists"),
        ('{"text": "a"}\n{"nbest": []}', ":2: the n-best list is empty"),
        ('{"text": "a"}\n\n{"nbest": [{"text": "a", "score": NaN}]}', ":3: the score nan is not a finite"),
        ('{"nbest": [{"text": "a", "score": -1e999}]}', ":1: the score -inf"),
        ('{"nbest": [{"score": 1}]}', ":1: Object missing required field `text`"),
        ('{"text": "a"}\n{"nbest": [', ":2: this is not valid JSON"),
        ('{"a":' * 100_000, ":1: this is not valid JSON"),
        (json.dumps({"nbest": ["a"] * (MAX_DEPTH + 1)}), "past the limit"),
        (LATTICES.replace("2,100", "nan,100"), ":3: the score nan"),
        (LATTICES[:-2], ":8: 'talk-7-01-2' is cut short"),
        (LATTICES.replace("2 3 FOX", "1 3 FOX"), ":4: these are not n-best lists"),
        (LATTICES.replace("01-2", "01-1"), ":7: 'talk-7-01-1' comes twice"),
        (LATTICES.replace("01-2", "02"), ":7: 'talk-7-02' is not UTTERANCE-RANK"),
        ('{"text": "\\ud83d"}', ":1: 'utf-8' codec can't encode"),
        ("utt1 some words\n", ":1: these are not n-best lists"),
    ],
    ids=range(15),
)
def test_a_bad_list_is_told_with_its_line(write, content, message):
    with pytest.raises(DataError) as error:
        read_nbest(write(content))
    assert message in str(error.value)
