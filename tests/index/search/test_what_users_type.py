"""Half-remembered names, typos, messages and other things that are not tidy descriptions."""

import pytest

from support.files import SHOP
from support.index import search

FILLER = "".join(f"    total += order.lines[{n}].price\n" for n in range(20))
CLOSE = "    def close_socket(self):\n        self.socket.close()\n"
FILES = {
    **SHOP,
    "checkout.py": f'def run(order):\n    """Go."""\n{FILLER}'
    '    raise ValueError(f"card {card} was declined by the issuing bank")\n' + FILLER,
    "cards.py": "def bank_of_card(card):\n    return issuers[card.prefix]\n",
    "config.py": "def load_configuration(path):\n    return toml.load(path)\n",
    "maths.py": "def clamp(x, low, high):\n    return max(low, min(high, x))\n",
    "sockets.py": "".join(f"class Link{n}:\n{CLOSE}" for n in range(12))
    + "def shut_down(socket):\n    socket.shutdown()\n",
    "tests/test_mail.py": "def test_receipt_is_sent():\n    assert send_receipt(order)\n",
}


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("scaleThumb", "resize_thumbnail"),
        ("read cfg", "load_configuration"),
        ("thumbnial", "resize_thumbnail"),
        ("hashpassword", "hash_password"),
        ("ValueError: card 4242 was declined by the issuing bank", "run"),
        ("keep a number between a minimum and a maximum", "clamp"),
        ("sending a receipt", "send_receipt"),
        ("tests for sending a receipt", "test_receipt_is_sent"),
        ("test_receipt_is_sent", "test_receipt_is_sent"),
    ],
)
def test_the_first_hit(workspace, typed, name):
    hits = search(workspace, typed)
    assert hits[0].unit.name == name
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_copies_go_to_the_end(workspace):
    names = [hit.unit.name for hit in search(workspace, "close the socket kind:method", limit=200)]
    assert names[:2] == ["close_socket", "shut_down"]
    assert names[-11:] == ["close_socket"] * 11


def test_only_a_long_method_has_a_matching_line(workspace):
    lines = {hit.unit.name: hit.match_line for hit in search(workspace, "bank declined the card")}
    assert (lines["run"], lines["bank_of_card"]) == (22, None)
    assert (
        search(workspace, "bank declined the card", path="checkout.py")[0].to_json("", "utf8")[
            "matchLine"
        ]
        == 22
    )
