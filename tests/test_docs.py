import re

import pytest


@pytest.mark.parametrize("page", ["README.md", "docs/usage.md", "docs/index.md", "docs/files.md"])
def test_the_python_examples_run(project, tmp_path, monkeypatch, page):
    blocks = re.findall(r"```python\n(.*?)```", (project / page).read_text("utf-8"), re.S)
    monkeypatch.chdir(tmp_path)
    names = {}

    for block in blocks:
        here = block.replace("~/research", "research")
        exec(here.replace('"examples/', f'"{project.as_posix()}/examples/'), names)

    assert blocks
    assert "answer" not in names or names["answer"].answer == "Port Alder"
