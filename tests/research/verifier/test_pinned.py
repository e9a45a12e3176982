from dataclasses import replace

import pytest

from pinthread.evidence.answers import Claim
from pinthread.evidence.graph import Fact, Graph, Operand, Operation
from pinthread.evidence.operations import compute
from pinthread.research.verifier import checked
from pinthread.store.pins import locate


def pin_of(searcher, quote):
    found = searcher.fetch(searcher.keyword(quote, 5))
    holder = next(each for each in found if quote in each.passage.text)
    start = holder.passage.text.index(quote)
    return holder.pin(start, start + len(quote))


def verdict(searcher, text, *pins, graph=None):
    [claim] = checked([Claim(text, pins, "supported")], graph or Graph(), searcher)
    return claim.verdict


def total(facts):
    operands = tuple(Operand(fact.value, node=fact.id) for fact in facts)
    result = compute("sum", operands)
    needs = tuple(fact.id for fact in facts)
    return Operation("total", needs, "sum", result.value, operands, result.statement)


@pytest.fixture
def salaries(searcher):
    rows = {"52000": "Ada Marsh\tLeeds\t52000\t1940", "61500": "Bram Rossi\tPorto\t61500\t3200"}
    return tuple(Fact(v, (), row, v, pin_of(searcher, row)) for v, row in rows.items())


@pytest.fixture
def no_model(monkeypatch):
    monkeypatch.delattr("pinthread.research.verifier.stances.entailment")


def test_a_quote_or_a_rows_prose_needs_no_model(searcher, salaries, no_model):
    quote = "Her engine was not replaced."
    prose = "Name: Ada Marsh; Office: Leeds; Salary: 52000; Bonus: 1940"

    assert verdict(searcher, quote, pin_of(searcher, quote)) == "supported"
    assert verdict(searcher, prose, salaries[0].pin) == "supported"


@pytest.mark.parametrize(
    "change",
    [
        {"quote": "Her engine was replaced."},
        {"quote": None},
        {"section": "Fares"},
        {"page": 2},
        {"source": "/elsewhere.md"},
        {"content_hash": "0" * 64},
    ],
)
def test_a_quote_must_be_just_where_its_pin_says(searcher, change, no_model):
    pin = replace(pin_of(searcher, "Her engine was not replaced."), **change)

    assert verdict(searcher, pin.quote or "A picture", pin) == "unsupported"


def test_an_edited_file_supports_nothing(library, write, searcher_of):
    library.add(write("fees.txt", "The fee is $5."))
    searcher = searcher_of(library)
    pin = pin_of(searcher, "The fee is $5.")
    write("fees.txt", "The fee is $50.")

    assert verdict(searcher, pin.quote, pin) == "unsupported"


def test_each_row_pin_leads_back_to_its_own_row(library, write, searcher_of):
    library.add(write("parts.csv", "Part,Stock\n" + "".join(f"P{n},{n % 7}\n" for n in range(40))))
    searcher = searcher_of(library)
    rows = searcher.fetch(searcher.keyword("stock", 100))
    pins = [row.pin() for row in rows]
    misplaced = replace(pins[0], cells=pins[1].cells)

    located = locate([*pins, misplaced], searcher)

    assert len(rows) >= 40
    assert {pin: quote.found for pin, quote in located.items()} == dict(
        zip(pins, rows, strict=True)
    )


def test_a_claim_without_pins_or_marked_unsupported_stays_so(searcher):
    pin = pin_of(searcher, "Her engine was not replaced.")
    claims = [Claim(pin.quote, (pin,), "unsupported"), Claim(pin.quote, (), "supported")]

    assert {claim.verdict for claim in checked(claims, Graph(), searcher)} == {"unsupported"}


@pytest.mark.parametrize(
    ("text", "quotes", "holds"),
    [
        ("Arden Group bought Quillon Logistics in 2021.", ["It was bought by Arden Group"], True),
        ("Arden Group bought Pembury Freight in 2021.", ["It was bought by Arden Group"], False),
        ("Quillon Logistics was bought in 2012.", ["It was bought by Arden Group"], False),
        ("Quillon Logistics has 75 lorries.", ["It was bought by Arden Group"], False),
        ("The engine of the Marram Belle was replaced.", ["replaced"], False),
        ("Quillon Logistics has 75 lorries and was bought in 2021.", ["75", "Arden Group"], True),
        ("Quillon Logistics besitzt 75 Lastwagen.", ["75 lorries"], True),
        ("Quillon Logistics besitzt 57 Lastwagen.", ["75 lorries"], False),
        ("Pembury Freight besitzt 75 Lastwagen.", ["75 lorries"], False),
    ],
)
def test_a_written_claim_must_follow_from_its_own_quotes(searcher, text, quotes, holds):
    pins = [pin_of(searcher, quote) for quote in quotes]

    assert (verdict(searcher, text, *pins) == "supported") == holds


def test_an_operation_holds_only_with_all_that_it_rests_on(searcher, salaries, no_model):
    def judged(facts, operation):
        graph = Graph(facts=facts, operations=(operation,))
        return verdict(searcher, operation.statement, facts[0].pin, graph=graph)

    ada, bram = salaries
    invented = (ada, replace(bram, value="6150"))
    moved = (ada, replace(bram, pin=replace(bram.pin, cells="A9:D9")))

    assert judged(salaries, total(salaries)) == "supported"
    assert judged(salaries, replace(total(salaries), value="1")) == "unsupported"
    assert judged(invented, total(invented)) == "unsupported"
    assert judged(moved, total(moved)) == "unsupported"
    assert judged((ada,), total(salaries)) == "unsupported"
    assert judged(salaries, replace(total(salaries), depends_on=("total",))) == "unsupported"


@pytest.mark.parametrize(("amount", "holds"), [("113,500", True), ("113,000", False)])
def test_a_written_claim_may_use_a_computed_value(searcher, salaries, amount, holds):
    graph = Graph(facts=salaries, operations=(total(salaries),))
    text = f"Ada Marsh and Bram Rossi earn {amount} together."

    judged = verdict(searcher, text, *(fact.pin for fact in salaries), graph=graph)

    assert (judged == "supported") == holds
