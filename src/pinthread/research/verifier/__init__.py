"""Check claims against the stored text: those of an answer, or those in anyone's text."""

from pinthread.research.verifier.pinned import checked

__all__ = ["checked"]
