"""The index file: a JSON header and then arrays, little-endian, the same on every CPU.

    magic (8 bytes), format (4), CRC-32 of all that follows (4), header length (8), header, arrays

Each array begins at a multiple of 64 bytes, so that it can be used where it is mapped.
"""

import json
import os
import struct
import tempfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

MAGIC = b"PININDEX"
FORMAT_VERSION = 2
ALIGNMENT = 64
_PREAMBLE = struct.Struct("<8sIIQ")
_CHECKED_FROM = 16


class IndexFileError(ValueError):
    """The file is not an index that this version can read."""


def write(path: Path, settings: dict[str, Any], arrays: dict[str, np.ndarray]) -> None:
    """Replace `path` in one step, so that a crash leaves the old file or the new one."""
    path.parent.stat()  # So that a missing folder is named, and not our scratch one.
    layout = {name: (array.dtype.str, array.shape) for name, array in arrays.items()}
    header = json.dumps({"settings": settings, "arrays": layout}).encode()
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as scratch:
        draft = Path(scratch, path.name)
        with draft.open("wb") as file:
            file.seek(_CHECKED_FROM)
            checksum = 0
            parts = [array.reshape(-1).view(np.uint8).data for array in arrays.values()]
            for data in (memoryview(struct.pack("<Q", len(header)) + header), *parts):
                for piece in (data, bytes(-(file.tell() + len(data)) % ALIGNMENT)):
                    file.write(piece)
                    checksum = zlib.crc32(piece, checksum)
            file.seek(0)
            file.write(_PREAMBLE.pack(MAGIC, FORMAT_VERSION, checksum, len(header)))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def read(path: Path) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """Map the file. Changes to the arrays stay in memory.

    All of it is checked first: the kernels trust what they read, so one wrong bit could crash them.
    """
    with path.open("rb") as file:
        preamble = file.read(_PREAMBLE.size)
        if len(preamble) < _PREAMBLE.size or not preamble.startswith(MAGIC):
            raise IndexFileError(f"{path} is not a Pinthread index.")
        data = np.asarray(np.memmap(file, np.uint8, "c"))
    _, version, checksum, header_size = _PREAMBLE.unpack(preamble)
    if version != FORMAT_VERSION:
        raise IndexFileError(
            f"{path} has index format {version}, and this version reads format {FORMAT_VERSION}. "
            + ("Upgrade Pinthread." if version > FORMAT_VERSION else "Build the index again.")
        )
    if zlib.crc32(data[_CHECKED_FROM:].data) != checksum:
        raise IndexFileError(f"{path} is damaged or cut short. Build the index again.")
    offset = _PREAMBLE.size + header_size
    header = json.loads(data[_PREAMBLE.size : offset].tobytes())
    arrays = {}
    for name, (dtype, shape) in header["arrays"].items():
        offset += -offset % ALIGNMENT
        arrays[name] = np.ndarray(shape, dtype, data, offset)
        offset += arrays[name].nbytes
    return header["settings"], arrays
