"""Check claims against the stored text: those of an answer, or those in anyone's text."""

from pinthread.research.verifier.pinned import checked
from pinthread.research.verifier.unpinned import verify

__all__ = ["checked", "verify"]
