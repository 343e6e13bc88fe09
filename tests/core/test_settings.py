"""Settings come from keyword arguments or variables, and invalid ones are reported by name."""

import re
from pathlib import Path

import pytest

from asergraph.core.errors import InputError
from asergraph.core.settings import Settings


def test_arguments_override_variables_and_empty_variables_are_unset(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name, value in {"DATA": "from-variable", "QUERY_TIMEOUT": "7", "PARSER": "", "NEO4J_URI": "bolt://a"}.items():
        monkeypatch.setenv(f"ASERGRAPH_{name}", value)
    settings = Settings.from_environment(None, None)
    assert (settings.data, settings.query_timeout, settings.parser) == (Path.cwd() / "from-variable", 7, "builtin")
    settings = Settings.from_environment("~/graph", query_timeout=0.5, neo4j_uri=None)
    assert (settings.data, settings.query_timeout, settings.neo4j_uri) == (Path.home() / "graph", 0.5, None)


def test_the_default_data_directory_follows_the_working_directory(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert Settings().data == Path.cwd() / "asergraph-data"


@pytest.mark.parametrize("value", ["soon", "0", "-1", "inf", "nan"])
@pytest.mark.parametrize("variable", ["ASERGRAPH_QUERY_TIMEOUT", "ASERGRAPH_NEO4J_IDLE_MINUTES"])
def test_an_invalid_variable_is_named_with_its_value(monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(InputError, match=f"'{value}' for {variable}"):
        Settings.from_environment()


def test_an_invalid_or_unknown_argument_is_named():
    with pytest.raises(InputError, match="-1 for query_timeout"):
        Settings.from_environment(query_timeout=-1)
    with pytest.raises(InputError, match="Unknown setting 'timeout'.*query_timeout"):
        Settings.from_environment(timeout=1)


@pytest.mark.parametrize("name", ["api_key", "neo4j_password", "neo4j_uri", "maven_url"])
def test_secrets_are_not_in_the_repr_or_in_errors(name):
    assert "secret" not in repr(Settings(**{name: "secret"}))
    with pytest.raises(InputError, match=name) as raised:
        Settings.from_environment(**{name: ["secret"]})
    assert "secret" not in str(raised.value)


def test_every_variable_in_the_source_is_a_described_setting():
    root = Path(__file__).parents[2]
    packages = ("cli", "core", "cypher", "evaluation", "ingest", "model", "service")
    source = "".join(file.read_text() for package in packages for file in (root / package).rglob("*.py"))
    names = {name.lower() for name in re.findall(r"ASERGRAPH_([A-Z0-9_]+)", source)}
    assert "query_timeout" in names
    assert names <= {name for name, field in Settings.model_fields.items() if field.description}
