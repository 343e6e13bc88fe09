"""Runs the real `asergraph` command in a subprocess."""

import os
import subprocess
import sys

MAIN_PROGRAM = "import sys; from asergraph.cli.main import main; sys.exit(main())"
FORWARDED_SETTINGS = ("data", "neo4j_uri", "neo4j_password", "api_key")


def build_command(*args):
    """Return the argument list that runs `asergraph` with `args`. Its fourth element is the Python program."""
    return [sys.executable, "-P", "-c", MAIN_PROGRAM, *map(str, args)]


def build_environment(settings=None, env=None):
    """Return this process's environment, plus the variables for `settings`, plus `env`."""
    variables = {f"ASERGRAPH_{name.upper()}": getattr(settings, name) for name in FORWARDED_SETTINGS if settings}
    return os.environ | {name: str(value or "") for name, value in (variables | (env or {})).items()}


def run_cli(*args, settings=None, input=None, env=None, **options):
    """Run `asergraph` with `args` and capture its output. `options` go to `subprocess.run`."""
    return subprocess.run(
        build_command(*args),
        input=input or "",
        env=build_environment(settings, env),
        capture_output=True,
        encoding="utf-8",
        **{"timeout": 600} | options,
    )
