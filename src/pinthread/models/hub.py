"""Published checkpoints, downloaded once into the Hugging Face cache."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """For files that belong to no library and can be made again."""
    return Path(os.environ.get("PINTHREAD_CACHE") or user_cache_path("pinthread", False))


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """A model at one revision, so that an update on the hub cannot change stored vectors."""

    name: str
    revision: str
    megabytes: int
    files: tuple[str, ...] = ("config.json", "tokenizer.json", "model.safetensors")

    def folder(self) -> Path:
        """Where the files are. The network is used only if one of them is missing."""
        from huggingface_hub import try_to_load_from_cache

        found = [try_to_load_from_cache(self.name, f, revision=self.revision) for f in self.files]
        paths = [path for path in found if isinstance(path, str)]
        if len(paths) < len(self.files):
            from pinthread.models.download import download

            paths = download(self.name, self.revision, self.files, self.megabytes)
        return Path(paths[0]).parent
