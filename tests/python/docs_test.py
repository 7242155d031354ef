"""The manual's links lead somewhere, and its code comes from the examples."""

import re
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def prose(page):
    return BLOCK.sub("", page.read_text())


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def is_quoted_from(example, language, code):
    """C++ stands as it is. Python and YAML may have lost the indent of the block around them."""
    depths = [0] if language == "cpp" else range(0, 13, 2)
    return any("\n" + textwrap.indent(code, " " * depth) in "\n" + example for depth in depths)


@each_page
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_code_stands_in_an_example():
    files = [
        file
        for file in ROOT.glob("examples/**/*.*")
        if file.suffix in (".cu", ".cpp", ".py", ".yml")
    ]
    examples = [file.read_text() for file in files]
    blocks = [
        (page.name, language, code)
        for page in PAGES
        for language, code in BLOCK.findall(page.read_text())
        if language in ("cpp", "python", "yaml")
    ]
    assert blocks
    for name, language, code in blocks:
        assert any(is_quoted_from(example, language, code) for example in examples), (
            f"{name}:\n{code}"
        )
