import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from pinthread.index import Index, instructions

SEARCH = """
import sys, numpy as np
from pinthread.index import Index, instructions
assert instructions.target_path() == sys.argv[1]
np.save(sys.argv[4], Index.load(sys.argv[2]).search(np.load(sys.argv[3]), effort=12)[0])
"""
COMPILE = """
from numba import njit, types
from pinthread.index.intrinsics import nibble_sums
look_up = njit((types.uint32[::1], types.uint8[::1], types.uint16[::1]))(
    lambda codes, table, sums: nibble_sums(True, codes, table, sums, codes)
)
print(look_up.inspect_asm(look_up.signatures[0]))
"""
CHECK = """
import sys
from pinthread.index import instructions
instructions.target_path = lambda: "neon"
instructions.passes_check = lambda: sys.argv[1] == "pass"
print(instructions.native())
"""
CACHE_HITS = """
import numpy as np
from pinthread.index.entries import nearest_of
nearest_of(np.zeros((1, 32), np.int8), np.zeros(32, np.int8))
print(len(nearest_of.stats.cache_hits))
"""
has_avx2 = pytest.mark.skipif(instructions.target_path()[:3] != "avx", reason="needs AVX2")


def compiled_for(cpu, *arguments):
    environment = os.environ | {"NUMBA_CPU_NAME": cpu, "NUMBA_CPU_FEATURES": ""}
    command = [sys.executable, "-c", *map(str, arguments)]
    return subprocess.check_output(command, env=environment, text=True)


@pytest.mark.parametrize(
    ("cpu", "path"), [pytest.param("haswell", "avx2", marks=has_avx2), ("generic", "portable")]
)
def test_a_saved_index_gives_the_same_results_on_another_cpu(cloud, tmp_path, cpu, path):
    if instructions.target_path() == "neon":
        pytest.skip("every 64-bit Arm CPU has NEON")
    index, queries = Index(48), cloud(100)
    index.add(cloud(3000))
    files = [tmp_path / name for name in ("index", "queries.npy", "found.npy")]
    index.save(files[0])
    np.save(files[1], queries)

    compiled_for(cpu, SEARCH, path, *files)

    assert (np.load(files[2]) == index.search(queries, effort=12)[0]).mean() > 0.99


@has_avx2
def test_the_avx512_path_compiles_to_wide_shuffles():
    assembly = compiled_for("skylake-avx512", COMPILE)

    assert any("vpshufb" in line and "zmm" in line for line in assembly.splitlines())


@pytest.mark.skipif(instructions.target_path() == "portable", reason="has nothing to compare")
def test_this_cpus_path_passes_the_check():
    assert instructions.passes_check()


def test_an_untried_path_is_checked_until_it_has_passed_once(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))

    chosen = [
        subprocess.check_output([sys.executable, "-c", CHECK, verdict], text=True).strip()
        for verdict in ("fail", "pass", "fail")
    ]

    assert chosen == ["None", "True", "True"]


def test_compiled_code_is_cached_when_the_package_cannot_be_written(tmp_path):
    package = Path(instructions.__file__).parents[1]
    copy = shutil.copytree(package, tmp_path / "pinthread", ignore=lambda *_: ["__pycache__"])
    (copy / "index" / "__pycache__").touch()  # Unlike a mode, a file in the way stops root too.
    environment = os.environ | {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    environment.pop("NUMBA_CACHE_DIR", None)

    def cache_hits():
        command = [sys.executable, "-c", CACHE_HITS]
        return int(subprocess.check_output(command, cwd=tmp_path, env=environment))

    assert [cache_hits(), cache_hits()] == [0, 1]
    (copy / "index" / "graph.py").write_text((copy / "index" / "graph.py").read_text() + "#")
    assert cache_hits() == 0
