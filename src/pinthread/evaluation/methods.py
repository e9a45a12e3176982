"""The ways of answering that can be evaluated: `plan`, its ablations, and the baselines."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, get_args

from pinthread.errors import UsageError

# The command line needs the names at once, and the strategies only when it runs one.
if TYPE_CHECKING:
    from pinthread.research.finding import Finding
    from pinthread.research.tools import Tools

Method = Literal[
    "plan",
    "closed-book",
    "one-shot",
    "ircot",
    "no-adapters",
    "shared-adapter",
    "clustered-adapters",
    "no-resolution",
    "no-decomposition",
    "no-chains",
]


def strategy_of(method: Method, has_chat: bool) -> "Callable[[Tools], Finding]":
    from pinthread.evaluation import baselines
    from pinthread.research.planning import Planning

    strategies: dict[Method, Callable[[Tools], Finding]] = {
        "plan": Planning(),
        "closed-book": baselines.closed_book,
        "one-shot": baselines.one_shot,
        "ircot": baselines.Ircot(),
        "no-adapters": Planning(adapters="none"),
        "shared-adapter": Planning(adapters="shared"),
        "clustered-adapters": Planning(adapters="clustered"),
        "no-resolution": Planning(resolve=False),
        "no-decomposition": Planning(decompose=False),
        "no-chains": Planning(chains=False),
    }
    if method not in strategies:
        raise UsageError(f"The method must be one of {', '.join(get_args(Method))}.")
    if method == "ircot" and not has_chat:
        raise UsageError(baselines.NEEDS_A_MODEL)
    return strategies[method]
