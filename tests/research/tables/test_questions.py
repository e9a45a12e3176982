"""Model-written tables and questions, all in one library."""

from datetime import date

import pytest
import xlsxwriter

from pinthread import Library

FILES = {
    "orders.csv": """Order ID,Date,Region,Product,Quantity,Amount,Paid,Coupon
1001,2023-11-05,North,Lamp,2,$40.00,yes,
1002,2023-12-19,South,Desk,1,$250.00,yes,SAVE10
1003,2024-01-08,North,Desk,2,$500.00,no,
1004,2024-01-22,East,Office chair,4,$360.50,yes,
1005,2024-02-14,South,Lamp,5,$100.00,no,SAVE10
1006,2024-03-03,North,Office chair,1,$90.25,yes,
1007,2024-03-30,South,Desk,1,$240.00,yes,
Total,,,,16,"$1,580.75",,
""",
    "staff.md": """# Staff

| Name | Department | Salary | Age | Hired | Manager |
|---|---|---|---|---|---|
| Ada Okafor | IT | £61,000 | 41 | 3 March 2015 | Lena Voss |
| Ben Ruiz | Legal | £48,000 | 29 | 12 July 2021 | Ada Okafor |
| Chen Wei | IT | £55,000 | 35 | 1 May 2019 | Ada Okafor |
| Dara Quinn | Design | £48,000 | 52 | 9 June 2010 | Lena Voss |
""",
    "peaks.html": """<h1>Peaks of Norland</h1><table>
<tr><th>Mountain<th>Height (m)<th>Range<th>Visitors (thousands)
<tr><td>Skarn<td>2,410<td>Greyfells<td>12.5
<tr><td>Old Hob<td>1,980<td>Greyfells<td>40
<tr><td>Tarn Pike<td>2,655<td>Redscar<td>n/a</table>""",
    "museums.csv": "Museum,2022,2023\nGlassworks,3400,4100\nTram Hall,5200,4900\n",
    "menu.csv": "Dish;Price;Course\nSoup;4,50 €;Starter\nRisotto;12,00 €;Main\nPie;9,80 €;Main\n",
    "note.txt": "Harbour Freight has 85 employees. The ferry to Skerrow leaves at noon.",
}


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    with xlsxwriter.Workbook(folder / "grants.xlsx") as book:
        sheet = book.add_worksheet("Grants")
        shapes = ("@", '"$"#,##0', "0%", "d mmm yy")
        formats = [book.add_format({"num_format": shape}) for shape in shapes]
        sheet.write_row(0, 0, ["Charity", "Award", "Overhead", "Approved"])
        rows = [("Reed Trust", 1000.4, 0.075, date(2020, 1, 5))]
        rows += [("Wren Fund", 2000.4, 0.125, date(2021, 6, 7))]
        for number, row in enumerate(rows, 1):
            for place, cell in enumerate(row):
                sheet.write(number, place, cell, formats[place])
    with Library(tmp_path_factory.mktemp("library")) as library:
        library.add(folder)
        yield library


ANSWERED = {
    "What is the total amount?": "$1,580.75",
    "Add up the Amount column.": "$1,580.75",
    "What do all the amounts in orders.csv come to altogether?": "$1,580.75",
    "Can you tell me the sum of the quantity column?": "16",
    "What is the total amount in the North region?": "$630.25",
    "Total amount for North and East": "$990.75",
    "What is the total amount outside the North?": "$950.50",
    "What is the total amount, excluding desks and lamps?": "$450.75",
    "What was the total amount in 2023?": "$290.00",
    "What was the total amount in January 2024?": "$860.50",
    "What was the total amount from January to February 2024?": "$960.50",
    "What is the total amount of desks in the South before 2024?": "$250.00",
    "What is the total amount of orders that weren't paid?": "$600.00",
    "What is the average amount per order?": "$225.82",
    "What is the total amount over $300?": "$860.50",
    "What is the amount of the largest order?": "$500.00",
    "What is the median amount?": "$240.00",
    "What is the largest amount?": "$500.00",
    "What is the total quantity by region?": "North: 5; South: 7; East: 4",
    "How many orders are there?": "7",
    "How many orders were placed in March?": "2",
    "How many orders have an amount over $240?": "3",
    "How many orders were $240 or more?": "4",
    "How many orders have an amount between 100 and 300?": "3",
    "How many orders have a coupon?": "2",
    "How many orders have no coupon?": "5",
    "How many lamp orders came from the East?": "0",
    "How many different products are there?": "3",
    "How many lamps were sold?": "7",
    "Which region has the highest total amount?": "North",
    "Which product has the most orders?": "Desk",
    "Which month had the highest total amount?": "January 2024",
    "Which order had the smallest amount?": "1001",
    "What is the difference in amount between North and South?": "$40.25",
    "What is the amount of order 1004?": "$360.50",
    "When was order 1005 placed?": "2024-02-14",
    "Who earns the most?": "Ada Okafor",
    "Who has the lowest salary?": "Ben Ruiz; Dara Quinn",
    "Who is the oldest?": "Dara Quinn",
    "Who was hired most recently?": "Ben Ruiz",
    "What is the average salary in IT?": "£58,000",
    "Which department has the highest average age?": "Design",
    "How many people work in IT?": "2",
    "How many employees are older than 40?": "2",
    "Who was hired after 2018?": "Ben Ruiz; Chen Wei",
    "What is Ruiz's salary?": "£48,000",
    "Who is the manager of Ada Okafor?": "Lena Voss",
    "Whose manager is Ada Okafor?": "Ben Ruiz; Chen Wei",
    "Who is older, Ben Ruiz or Chen Wei?": "Chen Wei",
    "How much more does Ada Okafor earn than Ben Ruiz?": "£13,000",
    "List the departments.": "IT; Legal; Design",
    "Which mountain is the tallest, and in which range?": "Tarn Pike; Redscar",
    "How tall is Skarn?": "2,410 m",
    "Which mountains have a height above 2 km?": "Skarn; Tarn Pike",
    "What is the figure for Tram Hall in 2023?": "4900",
    "What is the difference between 2022 and 2023 for Glassworks?": "700",
    "What is the cheapest dish?": "Soup",
    "How much does the risotto cost?": "12,00 €",
    "What is the average price of a main course?": "10.90 €",
    "What is the total award?": "$3,000.80",
    "What is the average overhead?": "10.0%",
    "What is the award for Reed Trust?": "$1,000",
    "Which charity was approved in 2021?": "Wren Fund",
}


@pytest.mark.parametrize("question", ANSWERED)
def test_answered(tables, ask, question):
    finding = ask(tables, question)
    assert (finding.status, finding.answer) == ("answered", ANSWERED[question]), finding.missing


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("What is the total amount of refunded orders?", "refunded"),
        ("What is the total amount in the West region?", "West"),
        ("What is the total amount for orders in 2019?", "2019"),
        ("What was the total order amount last year?", "last"),
        ("What is the second largest amount of an order?", "second"),
        ("What percentage of the total amount is from the North region?", "percentage"),
        ("What is the total profit on desk orders?", "profit"),
        ("What is the total amount for orders in the North or for lamps?", "unclear"),
        ("What is the total number of visitors?", "2 of 3 rows examined"),
        ("What is the amount for desks?", "3 rows fit"),
        ("How many mountains are there in Norland?", "There may be more"),
        ("How many rows are there?", "which table"),
        ("How many desks are there?", "Each row was counted"),
    ],
)
def test_what_is_not_understood_is_never_answered(tables, ask, question, cause):
    finding = ask(tables, question)
    assert finding.status == "partial"
    assert cause in finding.missing


@pytest.mark.parametrize(
    "question",
    [
        "When does the ferry to Skerrow leave?",
        "How many employees does Harbour Freight have?",
        "Who founded Reed Trust?",
        "What is the salary of Omar Haddad?",
        "Is Ada Okafor older than Ben Ruiz?",
        "Why is the amount so high in the North?",
        "What is the largest planet?",
        "Where was Chen Wei born?",
        "What is Skarn?",
        "What is the salary of the manager of Ben Ruiz?",
    ],
)
def test_other_questions_are_left_to_prose(tables, ask, question):
    assert ask(tables, question) is None
