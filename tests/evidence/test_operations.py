from dataclasses import replace

import pytest

from pinthread.evidence.graph import Operand, Operation
from pinthread.evidence.operations import Incomputable, compute, recomputes, same_value
from pinthread.evidence.plain import from_plain


def run(step):
    kind, *parts = step.split(" | ")
    pairs = (part.rpartition("=") for part in parts)
    return compute(kind, [Operand(text, label or None) for label, _, text in pairs])


@pytest.mark.parametrize(
    ("step", "value"),
    [
        ("count", "0"),
        ("count | a | b", "2"),
        ("sum | $4,000 | $287.5", "$4,287.50"),
        ("sum | 0.1 | 0.2", "0.3"),
        ("sum | 11.5 km | 500 m", "12.0 km"),
        ("sum | 1 hour | 30 minutes", "1.5 hours"),
        ("sum | 1974 | 30", "2004"),
        ("mean | 1 | 2 | 2", "1.67"),
        ("median | 1 | 9 | 2 | 4", "3"),
        ("max | 2 miles | 3 km", "2 miles"),
        ("least | A=18 October 1971 | B=1974", "A"),
        ("most | A=44 BC | B=c. 100 BC", "A"),
        ("sort | A=3 | B=one | C=2", "B; C; A"),
        ("join | A | B", "A; B"),
        ("common | writer and director | director, actor", "director"),
        ("common | rock band | punk band", "band"),
        ("same | French-American | American", "yes"),
        ("same | Leeds, England | England", "yes"),
        ("same | Leeds, England | York, England", "no"),
        ("same | Iran | Iranian", "yes"),
        ("same | the U.S. | United States | American", "yes"),
        ("same | Niger | Nigerian", "no"),
        ("same | 20 °C | 68 °F", "yes"),
        ("all | yes | no", "no"),
        ("any | Yes | no", "yes"),
        ("subtract | $3 | $5.25", "-$2.25"),
        ("gap | 3 June 1974 | 5 June 1974", "2 days"),
        ("multiply | 3 | $1.50", "$4.50"),
        ("multiply | 20% | $50", "$10"),
        ("divide | 12 km | 4", "3 km"),
        ("divide | 1 km | 250 m", "4"),
        ("percent | 1 | 8", "12.5%"),
        ("years | 2 June 2004 | 3 June 1974", "29"),
        ("years | 44 BC | AD 14", "57"),
        ("years | 1950 | 3 June 1974", "24"),
        ("months | March 2020 | 2021-01-15", "10"),
        ("days | 28 Feb 2020 | 1 March 2020", "2"),
        ("greater | June 1950 | 1949", "yes"),
        ("above | A=5 km | B=900 m | 1 km", "A"),
        ("atmost | A=June 1950 | B=1951 | 1950", "A"),
        ("below | A=5 | 1", "none"),
        ("equal | A=France | B=Peru | French", "A"),
    ],
)
def test_results(step, value):
    assert run(step).value == value


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ("sum | 3 | many", "many"),
        ("sum | $3 | 3 €", "cannot be converted"),
        ("max | 3 kg | 3 km", "cannot be converted"),
        ("most | A=3 | B=three", "tied"),
        ("least | A=1950 | B=June 1950", "too coarse"),
        ("above | 1950 | June 1950", "too coarse"),
        ("days | 1950 | 1960", "not exact enough"),
        ("divide | 3 | 0", "zero"),
        ("all | yes | perhaps", "neither"),
        ("gap | 3", "from 1"),
    ],
)
def test_no_result_is_given_with_the_reason(step, reason):
    with pytest.raises(Incomputable, match=reason):
        run(step)


def test_a_choice_says_why_and_which():
    result = run("least | Ann Lee=1974 | Emerson Duarte=1971")
    assert (result.statement, result.kept) == ("1971 is earlier than 1974, so Emerson Duarte", (1,))


@pytest.mark.parametrize(
    ("a", "b", "agree"),
    [
        ("170", "175", False),
        ("-4", "4", False),
        ("3 June 1974", "1974", True),
        ("3 June 1974", "4 June 1974", False),
        ("1.5 km", "1,500 m", True),
        ("12 km", "7.5 miles", True),
        ("2 km", "1,600 m", False),
        ("$5", "€5", False),
        ("Apollo 11", "Gemini 11", False),
        ("SKU-4563", "SKU-4564", False),
        ("Zoë Ball", "zoe ball", True),
        ("Ann Lee", "Ann Mary Lee", True),
        ("York", "New York", False),
    ],
)
def test_whether_sources_agree(a, b, agree):
    assert same_value(a, b) is same_value(b, a) is agree


def test_an_operation_recomputes_only_from_its_own_facts():
    operation = Operation("op", ("f",), "sum", "5", (Operand("2", node="f"), Operand("3")))
    assert recomputes(from_plain(Operation, operation.to_dict()), {"f": "2"})
    assert not recomputes(operation, {"f": "4"})
    assert not recomputes(replace(operation, value="6"), {"f": "2"})
