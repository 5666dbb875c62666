import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FSCOPE", ROOT / "build/bin/fscope")).parents[1]


@pytest.mark.skipif(not (BUILD / "python").exists(), reason="a build with sanitizers has no Python package")
def test_the_reference_is_what_the_program_declares(tmp_path):
    page = tmp_path / "reference.md"
    subprocess.run([sys.executable, ROOT / "scripts/write-reference", BUILD, page], check=True)
    committed = (ROOT / "docs/reference.md").read_text("utf-8")
    assert committed == page.read_text("utf-8"), "it is out of date; run scripts/write-reference"


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))],
                         ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors_of(target), f"{name}#{anchor}"
