"""Paragraphs, columns and tables, rebuilt from where words are printed on a page or in a picture.

Each module rebuilds one level from geometry:

    tokens      a word with its box, from a PDF's glyphs or from OCR
    lines       tokens     -> fragments (runs without a wide gap) and lines
    columns     fragments  -> regions in reading order
    tables      lines      -> rows and headers
    paragraphs  lines      -> paragraphs, with wraps and hyphens undone
    structure   all that   -> blocks, with headings and a title

The stages only group and order tokens, so a wrong guess can misplace text but not lose it.
Page numbers alone are left out.
"""
