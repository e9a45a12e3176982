import json

from pinthread.evidence.answers import Hit
from pinthread.evidence.passages import Passage, Word
from pinthread.evidence.plain import from_plain

TWO_LINES = Passage(
    "one two three",
    page=4,
    words=(
        Word(0, 3, 0, (0.1, 0.1, 0.2, 0.2)),
        Word(4, 7, 0, (0.3, 0.1, 0.4, 0.2)),
        Word(8, 13, 1, (0.1, 0.3, 0.25, 0.4)),
    ),
)


def test_a_quote_gets_a_box_for_each_line_that_it_touches():
    pin = TWO_LINES.pin("/a.pdf", "hash", 4, 13)

    assert pin.quote == "two three"
    assert pin.boxes == ((0.3, 0.1, 0.4, 0.2), (0.1, 0.3, 0.25, 0.4))
    assert pin.box == (0.1, 0.1, 0.4, 0.4)


def test_a_row_is_read_with_its_headers_and_quoted_without_them():
    row = Passage("Ash\t\t50", title="Food", headers=("Tree", "Note", "Calories"))

    assert row.in_context == "Food: Tree: Ash; Calories: 50"
    assert row.pin("/a.csv", "hash").quote == "Ash\t\t50"


def test_a_result_survives_a_round_trip_through_json():
    hit = Hit(1.5, "one two three", TWO_LINES.pin("/a.pdf", "hash"))

    assert json.loads(json.dumps(hit.to_dict())) == hit.to_dict()
    assert from_plain(Hit, hit.to_dict()) == hit
