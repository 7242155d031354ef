"""pip compiles only the files in tools/python/library.txt, so the module must need no others."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def sources_behind(file: Path, seen: set[Path]) -> set[Path]:
    """The sources beside each private header of bench/ that the file needs, however indirectly."""
    for name in re.findall(r'#include "(.*)"', file.read_text()):
        header = ROOT / "bench" / name
        for needed in (header, header.with_suffix(".cpp"), header.with_suffix(".cu")):
            if needed.exists() and needed not in seen:
                seen.add(needed)
                sources_behind(needed, seen)
    return {path for path in seen if path.suffix != ".hpp"}


def test_the_list_has_every_file_that_the_module_needs() -> None:
    listed: set[Path] = set()
    for line in (ROOT / "tools/python/library.txt").read_text().splitlines():
        if not line.startswith("#"):
            files = list(ROOT.glob(line))
            assert files, f"{line} matches nothing"
            listed.update(files)
    needed = sources_behind(ROOT / "tools/python/module.cpp", set())
    assert ROOT / "bench/gpu/probes.cu" in needed
    assert needed - listed == set()
