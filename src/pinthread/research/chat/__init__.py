"""Research with a chat model. It plans, chooses and writes; code supplies every pin and sum."""

from pinthread.research.chat.composition import compose
from pinthread.research.chat.reader import ChatReader

__all__ = ["ChatReader", "compose"]
