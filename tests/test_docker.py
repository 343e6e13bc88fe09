"""The Docker files agree with the rest of the project. tests/cli/test_serve.py runs the services' commands."""

import re
from pathlib import Path

import yaml

from asergraph.cypher.local_server.install import NEO4J_VERSION

ROOT = Path(__file__).parents[1]
SERVICES = yaml.safe_load((ROOT / "docker" / "compose.yaml").read_text())["services"]


def test_compose_publishes_only_on_loopback_and_has_no_default_password():
    published_ports = [port for service in SERVICES.values() for port in service.get("ports", [])]
    assert len(published_ports) == 3 and all(port.startswith("127.0.0.1:") for port in published_ports)
    assert all("healthcheck" in service for service in SERVICES.values())
    assert SERVICES["neo4j"]["environment"]["NEO4J_AUTH"].startswith("neo4j/${ASERGRAPH_NEO4J_PASSWORD:?")


def test_compose_has_the_local_servers_version_and_disables_reporting_and_discovery():
    assert SERVICES["neo4j"]["image"] == f"neo4j:{NEO4J_VERSION}"
    local_configuration = (ROOT / "cypher" / "local_server" / "neo4j.conf").read_text()
    settings = re.findall(r"^(.*(?:usage_report|telemetry|fleet).*)=false$", local_configuration, re.MULTILINE)
    assert len(settings) == 5
    for setting in settings:
        assert SERVICES["neo4j"]["environment"]["NEO4J_" + setting.replace("_", "__").replace(".", "_")] == "false"


def test_the_image_has_the_projects_python_version():
    versions = re.findall(r"^FROM python:([\d.]+)", (ROOT / "docker" / "Dockerfile").read_text(), re.MULTILINE)
    assert set(versions) == {(ROOT / ".python-version").read_text().strip()}
