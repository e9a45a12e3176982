"""Published checkpoints, downloaded once into the Hugging Face cache."""

import os
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from pinthread.errors import PinthreadError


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
            paths = self._download()
        return Path(paths[0]).parent

    def _download(self) -> list[str]:
        from huggingface_hub import hf_hub_download

        print(f"Downloading {self.name} ({self.megabytes} MB, once)", file=sys.stderr)
        try:
            return [hf_hub_download(self.name, f, revision=self.revision) for f in self.files]
        except Exception as error:  # The client's errors share no narrower base.
            cause = error.__cause__ or error
            reason = textwrap.shorten(str(cause), 80) or type(cause).__name__
            raise PinthreadError(
                f"Could not download the model {self.name} ({reason}). "
                "Check the connection and the free disk space, then try again."
            ) from error
