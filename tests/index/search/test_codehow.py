"""The ranker `codehow`."""

import zipfile

import numpy as np
import pytest

from findfn.index.search.apis import Api, apis_for, stems_of
from findfn.index.search.codehow import _name_or_text, _similarities
from support.files import write
from support.index import opened, search

FILES = {
    "Unmarshaller.java": """class Unmarshaller {
    /** Reads an object from XML. */
    public Object unmarshal(Source in) { return null; }
    /** Reads an object from XML text. */
    public Object unmarshal(String in) { return null; }
    /** Reads an object from XML. */
    private Object scan(Source in) { return null; }
    public Object readXmlObject(Source in) { return null; }
}
""",
    "Archive.java": """class Archive {
    /** Opens a compressed bundle. */
    public Archive(String path) { }
}
""",
    "Orders.java": """class Orders {
    Order deserialize(Unmarshaller parser, Source in) { return parser.unmarshal(in); }
    Order unpack(Protobuf parser, Source in) { return parser.unmarshal(in); }
    Order restore(String path) { return new Archive(path).first(); }
    Order blank() { return new Order(); }
}
""",
    "tests/fakes.py": 'def fake():\n    """Reads an object from XML."""\n',
    "feeds.py": 'def entries():\n    """Reads the XML of a feed."""\n',
}
QUERY = "read an object from xml"


def names(workspace, text, ranker="codehow", **params):
    return [hit.unit.name for hit in search(workspace, text, ranker=ranker, limit=200, **params)]


def test_it_finds_a_caller_that_has_none_of_the_words(workspace):
    assert "deserialize" not in names(workspace, QUERY, "lexical")
    found = names(workspace, QUERY)
    assert "deserialize" in found
    # It calls another class's `unmarshal`.
    assert "unpack" not in found


def test_a_constructor_is_an_api(workspace):
    assert names(workspace, "open a compressed bundle", path="Orders.java") == ["restore"]


def test_the_apis_are_documented_public_and_no_tests(workspace):
    words = ["read", "object", "xml"]
    apis = apis_for(workspace.view(), words, ())
    assert [api.title for api in apis] == ["Unmarshaller.unmarshal", "entries"]
    assert apis[0].score == 1 > apis[1].score > 0
    assert apis_for(workspace.view(), words, (("python",),)) == [Api("", "entries", 1)]


def test_filters_narrow_the_hits_and_not_the_apis(workspace):
    (hit,) = search(workspace, QUERY, ranker="codehow", path="Orders.java", explain=True)
    assert hit.unit.name == "deserialize" and 0 < hit.confidence < 1
    assert hit.explanation.reasons == [
        "codehow: place 1 (fit 0.00)",
        "APIs: Unmarshaller.unmarshal, entries",
        "calls: Unmarshaller.unmarshal",
    ]


@pytest.mark.parametrize("text", ["?!", "the", "zzzqqq"])
def test_words_that_nothing_holds_find_nothing(workspace, text):
    assert names(workspace, text) == []


def test_a_name_is_still_pinned(workspace):
    assert names(workspace, "Orders.blank")[0] == "blank"


def test_the_p_norms_by_hand():
    read, xml = stems_of("read xml")
    words = {read: np.array([1, 0, 0.5, 0]), xml: np.array([1, 0, 0, 1])}
    calls = [np.array([1, 0, 0, 1])]
    scores = _similarities(words, [Api("", "read")], calls)
    # The third has half of `read`. The fourth meets the API's clause in full, and half of the other.
    third = (1 - ((0.5**3 + 1) / 2) ** (1 / 3)) / 2 ** (1 / 3)
    fourth = ((1 + (1 - 0.5 ** (1 / 3)) ** 3) / 2) ** (1 / 3)
    assert scores == pytest.approx([1, 0, third, fourth])
    either = _name_or_text(np.array([1, 1, 0]), np.array([1, 0, 1]))
    assert either == pytest.approx([1, (3.375 / 4.375) ** (1 / 3), (1 / 4.375) ** (1 / 3)])


def test_the_order_in_which_files_came_never_shows(workspace, root):
    first, *others = FILES
    write(root, {name: FILES[name] for name in others})
    with opened(root):
        pass
    write(root, {first: FILES[first]})
    with opened(root) as late:
        hits = [search(each, QUERY, ranker="codehow") for each in (workspace, late)]
    early, late = ([(hit.unit, hit.score, hit.confidence) for hit in each] for each in hits)
    assert early == late


def test_the_apis_come_from_the_libraries_once_they_are_indexed(root, tmp_path, monkeypatch):
    write(root, {"Orders.java": FILES["Orders.java"]})
    with zipfile.ZipFile(tmp_path / "src.zip", "w") as archive:
        archive.writestr("java.xml/javax/xml/Unmarshaller.java", FILES["Unmarshaller.java"])
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    with opened(root) as workspace:
        assert names(workspace, QUERY) == []
        assert workspace.wait_for_libraries(60)
        assert names(workspace, QUERY) == ["deserialize"]
    with opened(root) as workspace:
        assert names(workspace, QUERY) == ["deserialize"]
