import subprocess
import sys
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pinthread.evidence.values import Date, Number, parse, values_in

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)


@pytest.mark.parametrize(
    ("text", "amount", "unit"),
    [
        ("three", "3", ""),
        ("two hundred and forty-one", "241", ""),
        ("a dozen eggs", "12", ""),
        ("2.5 million", "2500000", ""),
        ("$1.2bn", "1200000000", "USD"),
        ("£5m", "5000000", "GBP"),
        ("5m", "5", "m"),
        ("1,5 km", "1.5", "km"),
        ("3,50 €", "3.50", "EUR"),
        ("1.234,50 EUR", "1234.50", "EUR"),
        ("1\u202f234,5", "1234.5", ""),
        ("12,34,567", "1234567", ""),
        ("(1,200)", "-1200", ""),
        ("($4.50)", "-4.50", "USD"),
        ("(1974)", "1974", ""),
        ("−4", "-4", ""),
        ("-$3", "-3", "USD"),
        ("7.5%", "7.5", "%"),
        ("0,125", "0.125", ""),
        ("1e-05", "0.00001", ""),
        ("about 45 minutes", "45", "minute"),
        ("a 12-mile walk", "12", "mile"),
        ("20 species", "20", ""),
        ("9 cats", "9", ""),
        ("338,424 km2", "338424", "km**2"),
        ("12 km (7.5 mi)", "12", "km"),
        ("-5 °C", "-5", "degC"),
    ],
)
def test_numbers(text, amount, unit):
    assert parse(text) == Number(Decimal(amount), unit)


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("18 October 1971", Date(1971, 10, 18)),
        ("June 3, 1974", Date(1974, 6, 3)),
        ("born 3rd of June 1974 in Leeds", Date(1974, 6, 3)),
        ("Sept. 2020", Date(2020, 9)),
        ("c. 1480", Date(1480)),
        ("the 1920s", Date(1920, years=10)),
        ("19th century", Date(1801, years=100)),
        ("15 March 44 BC", Date(-43, 3, 15)),
        ("2021-03-04T10:00:00Z", Date(2021, 3, 4)),
        ("25/04/2021", Date(2021, 4, 25)),
        ("04/25/2021", Date(2021, 4, 25)),
        ("03.04.2021", Date(2021, 4, 3)),
        ("2021년 3월 4일", Date(2021, 3, 4)),
    ],
)
def test_dates(text, date):
    assert parse(text) == date


@pytest.mark.parametrize(
    "text",
    ["", "03/04/2021", "31 February 2021", "June 3", "1950–1960", "SKU-4563", "1.2.3", "14:30"],
)
def test_what_is_not_one_clear_value_is_not_guessed(text):
    assert parse(text) is None


def test_a_convention_settles_what_is_ambiguous():
    assert parse("03/04/2021", day_first=False) == Date(2021, 3, 4)
    assert parse("1.200", decimal=",") == Number(Decimal(1200))


def test_values_are_found_with_their_places():
    text = "One of them (12) paid $3.50 on 3 June 1974, and 10-15 more by 1980."
    found = [text[start:end] for start, end, _ in values_in(text)]
    assert found == ["12", "$3.50", "3 June 1974", "10", "15", "1980"]


@seeded
@given(st.decimals(-(10**9), 10**9, places=2), st.sampled_from([",.", ".,", " ,", "'."]))
def test_an_amount_survives_any_marks(amount, marks):
    assert parse(f"{amount:,}".translate(str.maketrans(",.", marks))) == Number(amount)


@seeded
@given(st.text("0123456789.,-/ ()$%ekm½"))
def test_any_text_can_be_scanned(text):
    assert all(0 <= start < end <= len(text) for start, end, _ in values_in(text))


def test_pint_is_loaded_only_to_convert():
    code = "from pinthread.evidence.values import *; import sys; parse('2 km'); print(*sys.modules)"
    assert "pint" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()
