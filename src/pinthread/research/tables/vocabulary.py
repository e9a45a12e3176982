"""The English of questions about tables. A word that is in no list here must be in the table."""

import re
import unicodedata
from functools import lru_cache

Key = tuple[str, ...]

WORD = re.compile(r"\w+(?:[+#]+|-(?![\w-]))?|[<>]=?|[≤≥%]")


def key(text: str) -> Key:
    """The words without case, accents or plural. A stemmer would take Universal for University."""
    return tuple(map(_singular, WORD.findall(text)))


@lru_cache(4096)
def _singular(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word).casefold()
    word = "".join(letter for letter in letters if not unicodedata.combining(letter))
    if len(word) <= 3:
        return word
    return re.sub(r"(?:ie|y)$", "i", re.sub(r"(?<=ss|ch|sh|.x)es$|(?<![su])s$", "", word))


def _set(words: str) -> frozenset[str]:
    return frozenset(key(words))


RISING = "more|greater|higher|larger|bigger|longer|taller|heavier|later|older|more expensive"
FALLING = "less|fewer|lower|smaller|shorter|lighter|earlier|younger|cheaper"
_CUES = {
    "sum": "total|totalled|totaled|sum|summed|add|added|adding|summing|combined|altogether"
    "|together|overall|in all|aggregate|cumulative|tally|tot up",
    "mean": "average|mean|avg",
    "median": "median",
    "most": "most|highest|largest|biggest|greatest|maximum|max|top|peak|longest|tallest|heaviest"
    f"|priciest|latest|newest|most recent|most recently|oldest|{RISING}",
    "least": "least|fewest|lowest|smallest|minimum|min|shortest|lightest|cheapest|earliest"
    f"|youngest|{FALLING}",
    "count": "how many|number of|count|count of",
    "quantity": "how much",
    "distinct": "different|distinct|unique",
    "gap": "difference|gap|differ",
    "each": "each|per|by|every|broken down by|grouped by",
    "list": "list|name all|name the",
    "single": "single|individual",
    "not": "not|no|non|never|except|excluding|exclude|without|outside|other than|apart from"
    "|besides|missing",
    "above": "over|above|exceed|exceeding|exceeded|after|in excess of|>|"
    + RISING.replace("|", " than|")
    + " than",
    "below": "under|below|before|prior to|<|" + FALLING.replace("|", " than|") + " than",
    "atleast": "at least|since|on or after|>=|≥",
    "atmost": "at most|up to|until|through|on or before|<=|≤",
    "or above": "or more|or higher|or above|or over|or later|or after|or older|onwards|and above",
    "or below": "or less|or fewer|or lower|or below|or under|or earlier|or before|or younger",
    "between": "between",
    "than": "than",
}
CUES = {key(phrase): cue for cue, phrases in _CUES.items() for phrase in phrases.split("|")}
CUES[key("add up to")] = CUES[key("sum up to")] = "sum"

ROWS = _set("row entry record line")
EVENTS = _set("""order transaction invoice payment sale purchase expense booking ticket shipment
    delivery item claim donation trip visit receipt""")
"""What a row often is. Which of these a table holds, only its name can tell."""
PEOPLE = _set("people person employee staff member student worker")
FILLERS = ROWS | _set("""
    a an the of in on at for from to with within across among into and or as is are was were be
    been do does did has have had having there it its s their them they this that these those we
    our us i me my you your what which who whose when where how all any can could would please
    tell give gave show find get got calculate compute work works out know want need like up come
    comes came if so whole entire grand table sheet spreadsheet workbook file csv excel chart data
    dataset column field value figure number everything listed recorded counted observed reported
    logged shown given made placed appear contain according named called equal exactly during
    seen see use used belong based live speak spoken
    """)
CHANGES_THE_SUM = _set("""second third fourth fifth last first next previous percent percentage
    share proportion ratio fraction % twice half times growth increase decrease change quarter
    today yesterday than both only""")
"""With one of these left out, a result is not even a guess at what was asked."""

IDENTIFIERS = _set("id no nr number code ref reference zip postcode phone sku isbn name title")
NAMES = _set("name title")
PLAIN_AMOUNTS = _set("amount total value sum")
MONEY = _set("money worth")
OF_TOTALS = _set("spend spent spending expense")
"""Words that never ask for the cost of one unit."""
QUANTITIES = _set("quantity qty units count number pieces stock")
RATES = _set("price rate per unit average avg mean percent % ratio age score rating temperature")
"""Headers of figures that nobody adds up."""
YES, NO = _set("yes y true x ✓"), _set("no n false")

_SENSES = (
    ("price cost", "price priced cost expensive cheap cheaper cheapest priciest"),
    ("age", "old older oldest young younger youngest aged"),
    ("salary wage pay", "salary wage pay paid earn earned earning earner payroll"),
    ("quantity qty units", "quantity qty units sold sell ordered bought"),
    ("population inhabitants", "population people inhabitants residents populous populated"),
    ("height elevation", "height elevation tall taller tallest high"),
    ("weight mass", "weight weigh heavy heavier heaviest lighter lightest"),
    ("length duration distance", "long longer longest shorter shortest"),
    ("spend spending expense expenditure cost", "spend spent spending expense cost pay paid"),
    ("revenue sales turnover income", "revenue sales turnover income earn earned takings"),
)
SENSES = [(_set(headers), _set(words)) for headers, words in _SENSES]
"""Headers, and other words that ask for them."""
OF_TIME = _set("latest newest recent recently earliest oldest youngest later earlier older younger")
