"""An in-memory DuckDB connection with a fixed memory limit, which spills to a temporary directory."""

import glob
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, Protocol, Self

import duckdb
import pyarrow as pa

from ...core.atomic_files import delete_path
from ...core.errors import AsergraphError

MAX_MEMORY = "700MB"
MAX_THREADS = 4
BATCH_ROWS = 50_000

SQL_DIRECTORY = Path(__file__).with_name("sql")


class TemporaryPathProvider(Protocol):
    """An owner of a work directory, such as the ledger."""

    def get_temporary_path(self) -> Path:
        """Return an unused path in the work directory."""
        ...


class DuckDBSession:
    """A `connection` on which sql/setup.sql has run, and a `directory` for temporary files that closes with it."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, directory: Path) -> None:
        self.connection = connection
        self.directory = directory

    @classmethod
    @contextmanager
    def open(cls, path_provider: TemporaryPathProvider) -> Iterator[Self]:
        """Open a session in a path from `path_provider`. Raise `AsergraphError` on an I/O or out-of-memory error."""
        directory = path_provider.get_temporary_path()
        directory.mkdir()
        config: dict[str, Any] = {
            "memory_limit": MAX_MEMORY,
            "threads": min(os.process_cpu_count() or 1, MAX_THREADS),
            "temp_directory": str(directory / "spill"),
            "preserve_insertion_order": False,
            "autoinstall_known_extensions": False,
        }
        try:
            with duckdb.connect(config=config) as connection:
                session = cls(connection, directory)
                session.run_script("setup")
                yield session
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            raise AsergraphError(f"Cannot aggregate the ledger: {str(error).splitlines()[0]}") from error
        except RuntimeError as error:
            if isinstance(error.__cause__, KeyboardInterrupt):
                raise KeyboardInterrupt from None
            raise
        finally:
            delete_path(directory)

    def run_script(self, name: str, directory: Path = SQL_DIRECTORY, /, **variables: Any) -> duckdb.DuckDBPyConnection:
        """Set `variables`, run the statements of `directory`/`name`.sql, and return the last one's result."""
        self.set_variables(**variables)
        return self.connection.execute(_read_script(directory / f"{name}.sql"))

    def set_variables(self, **variables: Any) -> None:
        """Set `variables` for SQL's `getvariable`. A path becomes a string."""
        for name, value in variables.items():
            self.connection.execute(f"SET VARIABLE {name} = ?", [str(value) if isinstance(value, Path) else value])

    def insert_rows(self, table: str, rows: pa.Table | pa.RecordBatch) -> None:
        """Append `rows` to `table`, matching columns by position."""
        self.connection.from_arrow(rows).insert_into(table)

    def insert_tuples(self, table: str, rows: Sequence[Sequence[Any]]) -> None:
        """As `insert_rows`, for `rows` of Python values."""
        if rows:
            columns = list(zip(*rows, strict=True))
            self.insert_rows(table, pa.table(columns, names=[str(index) for index in range(len(columns))]))

    def stream_batches(self, query: str, batch_rows: int) -> Iterator[pa.RecordBatch]:
        """Yield the result of `query` from a separate cursor, which sees no variables but lets other statements run."""
        with self.connection.cursor() as cursor:
            yield from cursor.sql(query).to_arrow_reader(batch_rows)


def escape_glob_paths(paths: Iterable[Path]) -> list[str]:
    """Escape `paths` for DuckDB, which reads every file name as a glob pattern."""
    return [glob.escape(str(path)) for path in paths]


@cache
def _read_script(path: Path) -> str:
    return path.read_text(encoding="utf-8")
