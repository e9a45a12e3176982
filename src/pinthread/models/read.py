"""Two English readers that err in different ways, so that one can check the other.

Both run in float32: in int8, the pointer's margin moved by 1.7 logits on average.
"""

import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import Any

from pinthread.models.hub import Checkpoint, quiet_transformers

WRITER = Checkpoint(
    "google/flan-t5-base",
    "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    993,
    ("config.json", "tokenizer_config.json", "tokenizer.json", "model.safetensors"),
)
POINTER = Checkpoint(
    "deepset/roberta-base-squad2",
    "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4",
    498,
    ("config.json", "tokenizer_config.json", "vocab.json", "merges.txt", "model.safetensors"),
)
INSTRUCTION = (
    "Please answer a question about this article. "
    'If the question is unanswerable, say "unanswerable".'
)
MAX_TOKENS = 512
MAX_ANSWER_TOKENS = 32


@dataclass(frozen=True, slots=True)
class Written:
    text: str
    log_probability: float
    doubt: float
    """The log-odds that the model gave to "unanswerable" before it was made to answer."""


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    margin: float
    """The span's logit less that of "there is no answer here"."""


def write_answer(question: str, context: str) -> Written:
    """A short answer. It can be yes, no or a choice, and it is given even when there is none."""
    import torch

    tokenizer, model = _load(WRITER, "AutoModelForSeq2SeqLM")
    # When the two are too long, the context is cut and the question is not.
    ending = tokenizer(_spellable(f"{INSTRUCTION} {question}"), truncation=True, max_length=256)
    ids = tokenizer(_spellable(context), add_special_tokens=False, verbose=False).input_ids
    ids = ids[: MAX_TOKENS - len(ending.input_ids)]
    refusal = tokenizer("unanswerable").input_ids[0]
    with torch.inference_mode():
        output = model.generate(
            torch.tensor([ids + ending.input_ids]),
            max_new_tokens=MAX_ANSWER_TOKENS,
            # This also rules out an answer such as "unleaded", which is left to the pointer.
            begin_suppress_tokens=[refusal],
            output_logits=True,
            output_scores=True,
            return_dict_in_generate=True,
        )
    text = tokenizer.decode(output.sequences[0], skip_special_tokens=True).strip()
    log_probability = torch.cat(output.scores).log_softmax(-1).amax(-1).sum()
    doubt = output.logits[0][0].softmax(-1)[refusal].logit(eps=1e-4)
    return Written(text, float(log_probability), float(doubt))


def point_at_answer(question: str, context: str) -> Span:
    """The stretch of `context` that answers best, and whether it is better than none."""
    import torch

    tokenizer, model = _load(POINTER, "AutoModelForQuestionAnswering")
    tokens = tokenizer(question, context, truncation=True, max_length=MAX_TOKENS)
    with torch.inference_mode():
        output = model(torch.tensor([tokens.input_ids]))
    scores = output.start_logits[0, :, None] + output.end_logits[0, None, :]  # (start, end)
    in_context = torch.tensor([side == 1 for side in tokens.sequence_ids()])
    allowed = (in_context[:, None] & in_context[None, :]).triu().tril(MAX_ANSWER_TOKENS)
    first, last = divmod(int(scores.masked_fill(~allowed, -torch.inf).argmax()), len(scores))
    start, end = tokens.token_to_chars(first).start, tokens.token_to_chars(last).end
    text = context[start:end].rstrip(",;:")
    is_abbreviation = "." in text[-4:-1] and not text[-2].isdigit()
    return Span(
        text if is_abbreviation else text.removesuffix("."),
        float(scores[first, last] - scores[0, 0]),
    )


def _spellable(text: str) -> str:
    """T5 has no token for many accented letters. The answer gets them back from its source."""
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


@cache
def _load(checkpoint: Checkpoint, kind: str) -> tuple[Any, Any]:
    folder, transformers = checkpoint.folder(), quiet_transformers()
    # "</s>" in a user's file is text, and must not become the token that ends the input.
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, split_special_tokens=True)
    return tokenizer, getattr(transformers, kind).from_pretrained(folder)
