"""One side of add_speed.py: index a folder once, and print what it took as JSON.

Both sides load lazily, so each first indexes one sentence. The clock starts after that, and stops
when the store is on disk. Each side imports only its own packages: they live in two environments.
"""

import json
import resource
import sys
import time
from pathlib import Path


def pinthread(primer: Path, folder: Path, store: Path) -> tuple[int, float]:
    from pinthread import Library

    with Library(store) as library:
        library.add(primer)
        start = time.perf_counter()
        report = library.add(folder)
    return report.added, time.perf_counter() - start


def llamaindex(primer: Path, folder: Path, store: Path) -> tuple[int, float]:
    from llama_index.core import Settings, SimpleDirectoryReader, VectorStoreIndex
    from llama_index.embeddings.huggingface import HuggingFaceEmbedding

    Settings.embed_model = HuggingFaceEmbedding("sentence-transformers/all-MiniLM-L6-v2")

    def index(source: Path) -> int:
        # The one change from the defaults: `add` reads subfolders, so this side must too.
        documents = SimpleDirectoryReader(source, recursive=True).load_data()
        VectorStoreIndex.from_documents(documents).storage_context.persist(store)
        return len({document.metadata["file_path"] for document in documents})

    index(primer)
    start = time.perf_counter()
    return index(folder), time.perf_counter() - start


def peak_mb() -> float:
    """This process's peak plus its largest finished child's: the system keeps no sum of them."""
    unit_bytes = 1 if sys.platform == "darwin" else 1024
    processes = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    return sum(resource.getrusage(who).ru_maxrss for who in processes) * unit_bytes / 1e6


def main(side: str, folder: str, scratch: str) -> None:
    primer = Path(scratch, "primer")
    primer.mkdir()
    (primer / "primer.txt").write_text("This sentence makes the model load before timing starts.")
    index = {"pinthread": pinthread, "llamaindex": llamaindex}[side]
    files, loaded_s = index(primer, Path(folder), Path(scratch, "store"))
    print(json.dumps({"files": files, "loaded_s": loaded_s, "peak_mb": peak_mb()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
