"""The README's and the tutorial's examples print what they show, and the manual covers the product."""

import re
import shlex
from pathlib import Path

import pytest
from support.cli import run_cli
from support.service import serve_in_thread

from asergraph.cli.main import COMMANDS, build_parser
from asergraph.cli.sample_graph import SAMPLE_SOURCE, add_sample_records, load_sample_documents
from asergraph.service.knowledge_graph import KnowledgeGraph

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def read_code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def run_examples(page, settings, working_directory):
    """Assert that each `$ command` of `page` prints the lines under it, in which … is a wildcard."""
    examples = [
        example.splitlines() for block in read_code_blocks(page, "console") for example in block.split("$ ")[1:]
    ]
    assert examples
    with serve_in_thread(settings) as http:
        for line, *expected_lines in examples:
            program, *args = shlex.split(line)
            if program == "curl":
                output = http.get(args[0].removeprefix("http://127.0.0.1:8000")).raise_for_status().text
            else:
                result = run_cli(*args, settings=settings, cwd=working_directory)
                assert result.returncode == 0, result.stderr
                output = result.stdout + result.stderr
            for expected in expected_lines:
                pattern = ".*".join(re.escape("".join(part.split())) for part in expected.split("…"))
                assert re.search(pattern, "".join(output.split())), f"{line}\n{expected}\n{output}"


def test_readme(settings, tmp_path):
    with KnowledgeGraph(settings) as knowledge:
        knowledge.add(SAMPLE_SOURCE, load_sample_documents())
        add_sample_records(knowledge)
    run_examples(ROOT / "README.md", settings, tmp_path)


def test_tutorial(settings, tmp_path):
    page = ROOT / "docs" / "guides" / "tutorial.md"
    (tmp_path / "diary.csv").write_text(read_code_blocks(page, "csv")[0])
    run_examples(page, settings, tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in readme] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_examples(name, capsys):
    with pytest.raises(SystemExit):
        build_parser(name).parse_args([name, "--help"])
    assert re.search(rf"examples:.*asergraph {name}", capsys.readouterr().out, re.DOTALL)
