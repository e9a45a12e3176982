import numpy as np
import pytest
import torch
from transformers import (
    AutoModel,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    PreTrainedTokenizerFast,
)

from pinthread.models import embed, rerank
from pinthread.models.language import is_english

TEXTS = ["The bridge opened in 1932.", "Lentils simmer for twenty minutes. " * 20, "x"]


@pytest.mark.parametrize("space", embed.Space)
def test_int8_vectors_match_the_published_model(space):
    encoder = embed.ENCODERS[space]
    folder = encoder.checkpoint.folder()
    tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"))
    model = AutoModel.from_pretrained(folder)

    for text, vector in zip(TEXTS, encoder.run(TEXTS), strict=True):
        with torch.no_grad():
            exact = model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].mean(0)
        assert embed.unit(vector) @ embed.unit(exact.numpy()) > 0.97


@pytest.mark.parametrize("encoder", [rerank.ENGLISH, rerank.MULTILINGUAL])
def test_int8_relevance_matches_the_published_model(encoder):
    folder = encoder.checkpoint.folder()
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModelForSequenceClassification.from_pretrained(folder)
    pairs = [("When did the bridge open?", text) for text in TEXTS]

    for pair, score in zip(pairs, encoder.run(pairs), strict=True):
        with torch.no_grad():
            exact = model(**tokenizer(*pair, return_tensors="pt")).logits.item()
        assert score[0] == pytest.approx(exact, abs=0.8)


def test_a_vector_does_not_depend_on_its_neighbours():
    encoder = embed.ENCODERS[embed.Space.ENGLISH]

    assert np.array_equal(encoder.run(TEXTS)[0], encoder.run(TEXTS[:1])[0])


@pytest.mark.parametrize(
    "text",
    [
        "SKU-4563",
        "Bhumibol Adulyadej",
        "variance cost",
        "How much did the café au lait cost?",
        "Mañana puedo morir is a film.",
        "a\x00b\x1b\ud800 control characters",
    ],
)
def test_english_models_take_english_names_and_codes(text):
    assert is_english(text)


@pytest.mark.parametrize(
    "text",
    [
        "서울",
        "北京",
        "Москва",
        "Резервные копии хранятся 35 дней.",
        "Was fressen Enten?",
        "Quel est le loyer ?",
        "the 서울의 인구는?",
    ],
)
def test_english_models_are_kept_from_other_languages(text):
    assert not is_english(text)
