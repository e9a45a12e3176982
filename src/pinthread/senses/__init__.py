"""Passages from pictures and sound: what is written, what is said, and how things look.

writing   pixels -> lines of text, in any orientation
sight     a picture -> passages, laid out like a PDF's page, and a vector
screen    key frames -> passages that last while their text stays
hearing   sound -> stretches of speech -> passages with a time for each word
"""

from collections.abc import Iterator
from functools import cached_property

from pinthread.evidence.passages import Passage
from pinthread.readers.items import End, Gap, Look, Sound
from pinthread.senses.hearing import Hearing
from pinthread.senses.screen import Screen
from pinthread.senses.sight import Seen, passages_of


class Senses:
    """Follows the media of one file, in order."""

    def take(self, item: Seen | Sound | End) -> Iterator[Passage | Look | Gap]:
        if isinstance(item, Sound):
            yield from self._hearing.take(item)
        elif isinstance(item, End):
            yield from self._hearing.finish()
            yield from self._screen.finish(item.end_s)
            del self._hearing, self._screen
        elif item.place.start_s is None:
            yield from passages_of(item)
        else:
            yield from self._screen.take(item)

    @cached_property
    def _hearing(self) -> Hearing:
        return Hearing()

    @cached_property
    def _screen(self) -> Screen:
        return Screen()
