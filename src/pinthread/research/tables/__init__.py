"""Questions about tables, answered in code from every row.

`mentions` finds the question's words in a table, `conditions` and `intent` make a `Query` of
them, `runner` works it out, and `answer` decides how far the result can be relied on.
"""

from pinthread.research.tables.answer import answer_from_tables

__all__ = ["answer_from_tables"]
