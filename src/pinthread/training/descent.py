"""The optimiser's loop, for the adapters of the planner and the retriever."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

Batch = TypeVar("Batch")

WARM_UP = 0.05
"""The share of the steps over which the learning rate rises. It then falls to zero."""


def descend(
    model: Any, batches: Sequence[Batch], loss_of: Callable[[Batch], Any], learning_rate: float
) -> Iterator[float]:
    """Take one AdamW step for each batch, and yield its loss."""
    import torch
    from transformers import get_linear_schedule_with_warmup

    # Dropout stays off: on a CPU it costs a fifth of the time, and these runs are short.
    model.eval()
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(weights, learning_rate, weight_decay=0)
    schedule = get_linear_schedule_with_warmup(  # type: ignore[no-untyped-call]
        optimiser, int(WARM_UP * len(batches)), len(batches)
    )
    for batch in batches:
        loss = loss_of(batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        yield loss.item()
