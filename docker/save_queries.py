"""Write the recipes of docs/guides/neo4j-browser.md as saved queries: a script, and a zip that Browser imports."""

import re
import sys
from pathlib import Path
from zipfile import ZipFile, ZipInfo

DOCKER_DIRECTORY = Path(__file__).parent
GUIDE_PATH = DOCKER_DIRECTORY.parent / "docs" / "guides" / "neo4j-browser.md"
RECIPE_PATTERN = re.compile(r"^### ([^\n]+)\n.*?^```cypher\n(.*?)\n```", re.MULTILINE | re.DOTALL)


def write_saved_queries(output_directory: Path) -> None:
    """Write saved-queries.cypher and saved-queries.zip into `output_directory`."""
    recipes = RECIPE_PATTERN.findall(GUIDE_PATH.read_text(encoding="utf-8"))
    scripts = {title: f"// {title}\n{query};\n" for title, query in recipes}  # Browser names each by its comment
    (output_directory / "saved-queries.cypher").write_text("\n".join(scripts.values()), encoding="utf-8")
    with ZipFile(output_directory / "saved-queries.zip", "w") as archive:
        for title, script in scripts.items():
            archive.writestr(ZipInfo(f"asergraph/{title}.cypher"), script)  # ZipInfo's fixed date makes it reproducible


if __name__ == "__main__":
    write_saved_queries(Path(sys.argv[1]) if sys.argv[1:] else DOCKER_DIRECTORY)
