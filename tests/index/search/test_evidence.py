"""What the learned ranker is told of each candidate, word-by-word matching included."""

import math

import numpy as np
import pytest

from findfn.encoder.folder import ModelFolder
from findfn.index.model import Model
from findfn.index.search.analysis import AnalysedQuery
from findfn.index.search.candidates import Candidates
from findfn.index.search.evidence.gather import gather
from findfn.index.search.evidence.matching import Matches
from support.files import write
from support.index import opened

FILES = {
    "calls.py": """
        def checkout(basket):
            return weigh(basket) + popular(basket)

        def weigh(parcel):
            return weigh(parcel.inner) + parcel.grams

        def popular(value):
            return value

        def lonely(value):
            return lonely(value)
    """,
    "crowd.py": "".join(f"def fan_{n}(basket):\n    popular(basket)\n" for n in range(41)),
    "shelf.py": '''
        class Shelf:
            def __init__(self):
                self.items = []

            def _open(self):
                """Wipe the wood."""
                return self.cloth

            def weigh(self):
                return self.kilos
    ''',
    "words.py": """
        def remove_picture(path):
            unlink(path)

        def spread(order):
            purple = order.first
            one = 1
            two = 2
            three = 3
            four = 4
            five = 5
            return order.elephant

        def message(order):
            order.check()
            raise Error("purple elephant")

        def reversed_message(order):
            raise Error("elephant purple")

        def nearby(order):
            purple = order.first
            return order.elephant
    """,
}


@pytest.fixture(scope="module")
def analyse(tmp_path_factory):
    """The matches and the evidence of the named units, with first-stage scores of 1, 2, 3..."""
    root = tmp_path_factory.mktemp("evidence").resolve()
    write(root, FILES)
    model = Model(ModelFolder())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FINDFN_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        with opened(root) as workspace:
            view = workspace.view()
    units = {at: view.details(at) for file in view.files() for at in file.ids}
    ids = {f"{unit.container}.{unit.name}".lstrip("."): at for at, unit in units.items()}

    def analyse(text, *names):
        analysed = AnalysedQuery.of(text, model, view)
        scores = np.arange(1, len(names) + 1, dtype=np.float32)
        candidates = Candidates.of(view, np.array([ids[name] for name in names]), scores)
        matches = Matches(analysed, candidates.texts, model.words)
        evidence = gather(view, analysed, candidates, matches)
        return matches, {
            name.partition(": ")[2]: column.tolist() for name, column in evidence.items()
        }

    return analyse


def near(*values):
    return pytest.approx(list(values), abs=1e-5)


def logs(*counts):
    return near(*map(math.log1p, counts))


def test_callers_are_counted_by_name_but_no_unit_calls_itself(analyse):
    _, evidence = analyse("basket", "checkout", "weigh", "Shelf.weigh", "lonely", "popular")
    assert evidence["callers"] == logs(0, 1, 2, 0, 42)
    assert evidence["candidates of the same name"] == logs(0, 1, 1, 0, 0)


def test_callers_lend_their_words_unless_the_name_is_common(analyse):
    _, evidence = analyse("basket", "checkout", "weigh", "lonely", "popular")
    assert evidence["words held"] == near(1, 0, 0, 0)
    assert evidence["words held with callers"] == near(1, 1, 0, 0)
    assert evidence["callers' best bm25"] == near(0, evidence["bm25"][0], 0, 0)


def test_candidates_that_call_each_other_share_their_scores(analyse):
    _, evidence = analyse("basket", "lonely", "weigh", "checkout", "popular")
    assert evidence["best candidate that calls it"] == [0, 2, 0, 0]
    assert evidence["best candidate that it calls"] == [0, 0, 1, 0]


def test_a_type_and_its_methods_share_their_scores(analyse):
    _, evidence = analyse("wood", "checkout", "Shelf", "Shelf.__init__", "Shelf._open")
    assert evidence["best candidate inside it"] == [0, 3, 0, 0]
    assert evidence["best candidate around it"] == [0, 0, 1, 1]
    assert evidence["candidates inside it"] == logs(0, 2, 0, 0)
    assert evidence["candidates beside it"] == logs(0, 2, 2, 2)


def test_neighbours_end_with_the_file(analyse):
    _, evidence = analyse("basket", "lonely", "Shelf", "fan_0", "fan_20")
    assert evidence["file's size"] == logs(3, 3, 20, 40)
    assert evidence["file's words held"] == near(1, 0, 1, 1)


def test_facts_about_the_unit(analyse):
    _, evidence = analyse("wood", "Shelf", "Shelf.__init__", "Shelf._open", "Shelf.weigh")
    assert evidence["is a type"] == [1, 0, 0, 0]
    assert evidence["is a constructor"] == [0, 1, 0, 0]
    assert evidence["is private"] == [0, 1, 1, 0]
    assert evidence["has a summary"] == [0, 0, 1, 0]
    assert evidence["lines"] == logs(9, 1, 2, 1)


@pytest.mark.parametrize(
    ("word", "field"), [("opening", "name"), ("shelf", "place"), ("wood", "doc"), ("cloth", "body")]
)
def test_a_stem_matches_exactly_in_the_field_that_has_it(analyse, word, field):
    _, evidence = analyse(word, "checkout", "Shelf._open", "lonely")
    assert evidence[f"{field} exactly"] == evidence["all exactly"] == near(0, 1, 0)
    assert evidence["head exactly"] == near(0, int(field in ("name", "place")), 0)


def test_a_synonym_matches_in_part(analyse):
    _, evidence = analyse("delete image", "remove_picture", "lonely")
    synonym, unrelated = evidence["name by idf"]
    assert unrelated + 0.1 < synonym < 1
    assert evidence["name exactly"] == [0, 0]


def test_words_count_for_more_the_closer_they_stand(analyse):
    _, evidence = analyse("purple elephant", "message", "reversed_message", "nearby", "spread")

    def is_whole(name):
        return [value > 0.999 for value in evidence[name]]

    assert evidence["phrases"][0] > max(evidence["phrases"][1:]) + 0.1
    assert is_whole("best line") == [True, True, False, False]
    assert is_whole("best lines") == [True, True, True, False]
    assert is_whole("body exactly") == [True, True, True, True]


def test_the_best_line_counts_from_the_units_first(analyse):
    matches, _ = analyse("elephant", "message", "spread", "reversed_message")
    assert matches.best_lines() == [2, 7, 1]


@pytest.mark.parametrize("text", ["purple elephant order", "order", "?"])
def test_matches_do_not_leak_between_candidates(analyse, text):
    names = ["spread", "remove_picture", "Shelf", "nearby", "Shelf._open"]
    together = analyse(text, *names)[0].features()
    for place, name in enumerate(names):
        alone = analyse(text, name)[0].features()
        assert [column[place] for column in together.values()] == near(
            *(column[0] for column in alone.values())
        )
