"""Every row counts, and counts once."""

import random
import statistics
from decimal import Decimal

import pytest
import xlsxwriter
from reportlab.platypus import SimpleDocTemplate
from reportlab.platypus import Table as PdfTable

from pinthread.evidence.operands import Incomputable
from pinthread.evidence.values import parse
from pinthread.research.tables import ledger
from pinthread.research.tables.query import Query
from pinthread.research.tables.table import Table

TOTAL = "What is the total cost?"


@pytest.fixture
def answer(library, docs, write, ask):
    def with_files(question, **files):
        for name, text in files.items():
            write(f"{name}.csv", text)
        library.add(docs)
        return ask(library, question)

    return with_files


def test_a_long_table_gives_exact_results_and_a_small_graph(answer, monkeypatch):
    monkeypatch.setattr(ledger, "MAX_OPERANDS", 100)
    costs = [Decimal(n) / 100 for n in random.Random(0).choices(range(100, 99_999), k=250)]
    text = "Part,Cost\n" + "".join(f"P{n},{cost:.2f}\n" for n, cost in enumerate(costs))
    answer(TOTAL, parts=text)
    expected = {"total": sum(costs), "median": statistics.median(costs), "highest": max(costs)}
    for word, amount in (expected | {"average": round(statistics.mean(costs), 2)}).items():
        finding = answer(f"What is the {word} cost?")
        assert (finding.status, parse(finding.answer).amount) == ("answered", amount)
        assert sum(len(operation.operands) for operation in finding.graph.operations) < 110
    assert answer("How many parts are there?").answer == "250"


@pytest.mark.parametrize("repeated", [1, 0])
def test_a_table_goes_on_across_pages(answer, docs, repeated):
    rows = [["Part", "Maker", "Cost"], *([f"Bolt {n}", "Acme", str(n)] for n in range(1, 61))]
    table = PdfTable(rows, colWidths=120, repeatRows=repeated)
    SimpleDocTemplate(str(docs / "parts.pdf")).build([table])
    finding = answer(TOTAL)
    assert (finding.status, finding.answer) == ("answered", "1,830")
    assert {fact.pin.page for fact in finding.graph.facts} == {1, 2}


def test_exports_are_totalled_together_and_a_copy_counts_once(answer):
    january = "Job,Cost\nRoof,10\nDoor,20\n"
    files = {"jan": january, "feb": "Cost,Job\n5,Gate\n7,Wall\n", "backup": january + "\n"}
    finding = answer(TOTAL, **files)
    assert (finding.status, finding.answer) == ("answered", "42")
    assert len({pin.source for pin in finding.claims[0].pins}) == 2
    assert answer("What is the total cost in February?").answer == "12"


def test_versions_of_a_table_are_not_added_up_as_reliable(answer):
    files = {"old": "Job,Cost\nRoof,10\nDoor,20\n", "new": "Job,Cost\nRoof,10\nDoor,25\n"}
    assert "versions" in answer(TOTAL, **files).missing
    assert answer("What is the cost of the roof?").status == "answered"
    door = answer("What is the cost of the door?")
    assert (door.status, door.answer) == ("conflicting", "25 in new.csv; 20 in old.csv")
    assert len(door.claims) == 2


@pytest.mark.parametrize(
    ("rows", "status", "total"),
    [
        ("Roof,10\nDoor,20\nGate,30", "answered", "60"),
        ("Roof,10\nDoor,20\nSubtotal,30\nGate,5\nGate total,5\nGrand total,35", "answered", "35"),
        ("Roof,10\nDoor,20\nGate,5\n,35", "answered", "35"),
        ("Roof,10\nDoor,20\nGate,5\nAll jobs,35", "answered", "35"),
        ("Roof,10\nJob,Cost\n\nDoor,(4)\nGate,-", "answered", "6"),
        ('Roof,"1.200"\nDoor,"3,5"', "answered", "1,203.5"),
        ("Roof,1.200\nDoor,30", "partial", "31.200"),
        ("Roof,10\nDoor,20\nGate,5\nHouse,35", "partial", "70"),
        ("Roof,10\nDoor,20\nTotal,45", "partial", "30"),
        ("Roof,10\nDoor,20\nGate,ask Bob", "partial", "30"),
        ("Roof,$10\nDoor,€20", "partial", None),
    ],
)
def test_rows_and_figures_as_people_write_them(answer, rows, status, total):
    finding = answer(TOTAL, jobs=f"Job,Cost\n{rows}\n")
    assert (finding.status, finding.answer) == (status, total)


def test_the_order_of_day_and_month_comes_from_the_column(answer):
    question, rows = "What is the total cost in April 2021?", "Date,Cost\n03/04/2021,5\n"
    assert "03/04/2021" in answer(question, jobs=rows + "04/03/2021,7\n").missing
    assert answer(question, jobs=rows + "25/03/2021,7\n").answer == "5"


def test_a_file_read_in_part_gives_no_reliable_total(answer, docs):
    with xlsxwriter.Workbook(docs / "jobs.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([("Job", "Cost"), ("Roof", 10), ("Door", 20), ("Gate",)]):
            sheet.write_row(number, 0, row)
        sheet.write_formula("B4", "=B2*2", value="")
    finding = answer(TOTAL)
    assert finding.status == "partial"
    assert "only in part" in finding.missing


def test_a_query_is_checked_against_the_table():
    with pytest.raises(Incomputable, match="no column called “Price”"):
        Query("sum", "Price").check(Table(("Job", "Cost"), []))


def test_real_files(library, shared_data, ask):
    names = "multicolumn.pdf", "pptx_chart.pptx", "xlsx_05_table_with_title.xlsx"
    library.add(*(shared_data / "files" / name for name in names))
    largest = (
        "Which country in the EU countries table has the largest area, and what is its capital?"
    )
    assert ask(library, largest).answer == "Finland; Helsinki"
    assert ask(library, "How many freshwater ducks were counted in 2024?").answer == "180"
    ducks = ask(library, "How many freshwater ducks were counted in 2022?")
    assert ducks.status == "conflicting"
    assert "170" in ducks.answer and "175" in ducks.answer
