"""Make the vector sets that `index_speed.py` searches, as .npz files of `data` and `queries`.

    python benchmarks/vector_sets.py fashion SOURCE OUT.npz   # Debian's dataset-fashion-mnist
    python benchmarks/vector_sets.py sift    SOURCE OUT.npz   # Debian's wallpaper packages
    python benchmarks/vector_sets.py words   SOURCE OUT.npz   # spaCy's en_core_web_lg 3.8.0
    python benchmarks/vector_sets.py minilm  SOURCE OUT.npz   # the multi-hop corpora and questions

SOURCE is a folder that holds the files, at any depth. The wallpapers are those of
mate-backgrounds, ukui-wallpapers, lomiri-wallpapers-16.04 and lomiri-wallpapers-20.04.
"""

import gzip
import json
import sys
from pathlib import Path

import numpy as np

QUERIES = 1000
HELD_OUT_PHOTOS = ("Bridge", "Dragonfly", "Dune", "Kleiber", "RainDrops")
rng = np.random.default_rng(0)


def fashion(source: Path) -> tuple[np.ndarray, np.ndarray]:
    data, queries = (
        np.frombuffer(gzip.decompress(next(source.rglob(name)).read_bytes()), np.uint8, offset=16)
        for name in ("train-images-idx3-ubyte.gz", "t10k-images-idx3-ubyte.gz")
    )
    return data.reshape(-1, 784), queries.reshape(-1, 784)


def sift(source: Path) -> tuple[np.ndarray, np.ndarray]:
    import cv2

    detector = cv2.SIFT_create(nfeatures=60_000, contrastThreshold=0.01)
    found: tuple[list, list] = [], []
    for path in sorted(source.rglob("*.jpg")):
        if path.is_symlink() or path.stem.startswith("Elephants_"):  # Other sizes of one photo.
            continue
        picture = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
        scale = min(1, 3200 / max(picture.shape))
        picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        if (descriptors := detector.detectAndCompute(picture, None)[1]) is not None:
            found[path.stem.startswith(HELD_OUT_PHOTOS)].extend(
                map(bytes, descriptors.astype("u1"))
            )
    data, queries = (np.frombuffer(b"".join(dict.fromkeys(rows)), np.uint8) for rows in found)
    return rng.permutation(data.reshape(-1, 128)), rng.permutation(queries.reshape(-1, 128))


def words(source: Path) -> tuple[np.ndarray, np.ndarray]:
    vectors = rng.permutation(np.load(next(source.rglob("vocab/vectors")))[: 100_000 + QUERIES])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors[QUERIES:], vectors[:QUERIES]


def minilm(source: Path) -> tuple[np.ndarray, np.ndarray]:
    from pinthread.models.embed import ENCODERS, Space, unit

    def rows(pattern: str) -> list[dict]:
        files = sorted(source.rglob(pattern))
        return [json.loads(x) for f in files for x in gzip.decompress(f.read_bytes()).splitlines()]

    def embed(texts: list[str]) -> np.ndarray:
        return rng.permutation([unit(vector) for vector in ENCODERS[Space.ENGLISH].run(texts)])

    passages = sorted({f"{row['title']}: {row['text']}" for row in rows("*corpus.jsonl.gz")})
    questions = [row["question"] for row in rows("dev.jsonl.gz") if "context_id" not in row]
    return embed(passages), embed(questions)


if __name__ == "__main__":
    name, source_folder, out = sys.argv[1:]
    make = {"fashion": fashion, "sift": sift, "words": words, "minilm": minilm}[name]
    data, queries = make(Path(source_folder))
    np.savez(out, data=data, queries=queries[:QUERIES])
    print(f"{name}: {data.shape}")
