"""Draw the demo's two PDFs: `python examples/make_pdfs.py`. Everything in them is invented.

The report says which ferry serves Skerrow Island, and only the register says where that
ferry was built, so the demo's question needs both files.
"""

from pathlib import Path

from reportlab.lib.colors import HexColor, white
from reportlab.lib.pagesizes import A5
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import BalancedColumns, PageBreak, Paragraph, SimpleDocTemplate, Table

FOLDER = Path(__file__).parent / "harbour"
NAVY, MIST = HexColor("#17405c"), HexColor("#e9f1f6")
BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=10.5, leading=14.5, spaceAfter=7)
HEADING = ParagraphStyle(
    "heading", fontName="Helvetica-Bold", fontSize=13, leading=19, spaceBefore=12, textColor=NAVY
)
TITLE = ParagraphStyle("title", HEADING, fontSize=20, leading=25, spaceAfter=8)


def paragraphs(*texts):
    return [Paragraph(text, BODY) for text in texts]


def columns(*texts):
    flush = dict.fromkeys(["leftPadding", "rightPadding", "topPadding"], 0)
    return BalancedColumns(paragraphs(*texts), nCols=2, innerPadding=16, **flush)


def table(*rows):
    style = [
        ("FONT", (0, 0), (-1, -1), "Helvetica", 9.5),
        ("FONT", (0, 0), (-1, 0), "Helvetica-Bold", 9.5),
        ("TEXTCOLOR", (0, 0), (-1, 0), white),
        ("BACKGROUND", (0, 0), (-1, 0), NAVY),
        ("ROWBACKGROUNDS", (0, 1), (-1, -1), [white, MIST]),
        ("ALIGN", (1, 0), (-1, -1), "RIGHT"),
    ]
    return Table(rows, colWidths=[120, 104, 104], rowHeights=20, style=style, spaceBefore=6)


def report():
    return [
        Paragraph("Tarnmouth Harbour Report 2025", TITLE),
        Paragraph("The year in brief", HEADING),
        columns(
            "Tarnmouth Harbour handled 182,400 passengers in 2025, more than in any year since "
            "the railway closed. Most of the growth came in spring, when calm weather let the "
            "boats keep to their timetable.",
            "The north breakwater was repaired at a cost of £1.4 million. Dredgers deepened the "
            "main channel to 6.5 metres, so that cargo ships no longer wait for the tide. Work "
            "on a new fish market begins next autumn.",
        ),
        Paragraph("Traffic by quay", HEADING),
        table(
            ["Quay", "Vessel calls", "Cargo (tonnes)"],
            ["Ferry Quay", "2,130", "8,900"],
            ["Timber Wharf", "164", "71,500"],
            ["Herring Steps", "940", "3,250"],
        ),
        PageBreak(),
        Paragraph("Island services", HEADING),
        columns(
            "Skerrow Island is served by the ferry Marram Belle. The crossing takes 50 minutes "
            "and runs three times a day in summer. A covered waiting room opened beside the "
            "island's slipway in May.",
            "Little Ennet is served by the ferry Grey Plover, which also carries the post. "
            "Sailings to Cold Holm stop from November to March, when the landing is too exposed "
            "to be used safely.",
        ),
        Paragraph("Looking ahead", HEADING),
        *paragraphs(
            "The Tarnmouth Harbour Trust plans to bring shore power to every berth by 2028, so "
            "that moored vessels can shut down their engines overnight."
        ),
    ]


def register():
    return [
        Paragraph("Fleet Register", TITLE),
        *paragraphs("This register describes the vessels of the Sound Ferry Company."),
        Paragraph("Grey Plover", HEADING),
        *paragraphs(
            "The Grey Plover was built in 2004 in the town of Wexcombe. She is an aluminium "
            "catamaran that carries 90 passengers and no cars."
        ),
        Paragraph("Marram Belle", HEADING),
        *paragraphs(
            "The Marram Belle was built in 1987 in the town of Port Alder. She carries 240 "
            "passengers and 18 cars, and was given new engines in 2016."
        ),
        Paragraph("Sea Campion", HEADING),
        *paragraphs(
            "The Sea Campion was built in 1996 in the town of Dunhallow. She is the relief "
            "ferry, and takes over a route while another vessel is in dry dock."
        ),
    ]


def draw(name, story):
    margins = dict.fromkeys(["leftMargin", "rightMargin", "topMargin", "bottomMargin"], 40)
    # `invariant` leaves out the date, so drawing again gives the same bytes.
    SimpleDocTemplate(str(FOLDER / name), pagesize=A5, invariant=True, **margins).build(story)


if __name__ == "__main__":
    draw("harbour-report.pdf", report())
    draw("fleet-register.pdf", register())
