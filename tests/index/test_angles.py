"""The figures of Lu, Xiao and Ishikawa (2026), at d = 128 in 8 blocks of 256 references."""

import numpy as np
import pytest

from pinthread.index import ProjectionIndex
from pinthread.index.references import reference_vectors

DIM, BLOCKS, TRIALS = 128, 8, 20_000


def unit(x):
    return x / np.linalg.norm(x, axis=-1, keepdims=True)


def nearest_reference(v, kind, rng, blocks=BLOCKS, count=256):
    references = reference_vectors(kind, count, DIM // blocks, rng)
    chosen = (v.reshape(len(v), blocks, -1) @ references.T).argmax(2)
    return unit(unit(references[chosen]).reshape(len(v), DIM))


def pairs_at(degrees, rng):
    v, other = unit(rng.standard_normal((2, TRIALS, DIM)))
    across = unit(other - (other * v).sum(1, keepdims=True) * v)
    return v, np.cos(np.radians(degrees)) * v + np.sin(np.radians(degrees)) * across


@pytest.mark.parametrize(
    ("kind", "blocks", "count", "cosine"),
    [
        ("antipodal", 8, 256, 0.64),
        ("cross-polytope", 8, 256, 0.64),
        ("gaussian", 8, 256, 0.59),
        ("cross-polytope", 16, 16, 0.63),  # The four-bit form, at the same bits an edge.
    ],
)
def test_the_cosine_with_the_reference(rng, kind, blocks, count, cosine):
    v = unit(rng.standard_normal((TRIALS, DIM)))

    z = nearest_reference(v, kind, rng, blocks, count)

    assert (v * z).sum(1).mean() == pytest.approx(cosine, abs=0.012)


@pytest.mark.parametrize(("degrees", "rate"), [(50, 0.96), (60, 0.5), (70, 0.06)])
def test_the_pass_rate_around_a_threshold_of_sixty_degrees(rng, degrees, rate):
    v, q = pairs_at(degrees, rng)

    z = nearest_reference(v, "antipodal", rng)

    assert ((q * z).sum(1) / (v * z).sum(1) >= 0.5).mean() == pytest.approx(rate, abs=0.01)


def test_the_error_of_a_projection_follows_the_beta_law(rng):
    v, q = pairs_at(40, rng)
    z = nearest_reference(v, "cross-polytope", rng)
    cos_phi, sin_phi, cos_psi = np.cos(np.radians(40)), np.sin(np.radians(40)), (v * z).sum(1)

    b = 0.5 + ((q * z).sum(1) - cos_phi * cos_psi) / (2 * sin_phi * np.sqrt(1 - cos_psi**2))

    levels = np.linspace(0.02, 0.98, 25)
    expected = np.quantile(rng.beta((DIM - 2) / 2, (DIM - 2) / 2, 400_000), levels)
    np.testing.assert_allclose(np.quantile(b, levels), expected, atol=0.003)


@pytest.mark.parametrize("references", ["cross-polytope", "antipodal", "gaussian"])
def test_ks1_and_ceos_find_large_inner_products_in_short_lists(cloud, recall_of, references):
    vectors, queries = cloud(8000), cloud(50)

    result = ProjectionIndex(vectors, references, count=512, depth=100).search(queries)

    assert recall_of(result, queries, vectors, "ip") > 0.75  # Chance is 0.06.
