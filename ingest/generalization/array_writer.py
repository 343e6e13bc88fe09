"""Writes the participants of eventualities, which coreference resolution reads whole, as NumPy arrays."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ...core.atomic_files import rename_atomically
from ...core.eventuality import ID_BYTES, NOUN_PHRASE_PATTERN
from ...model.generalization.index_directory import IndexDirectory
from ..ledger.duckdb_session import DuckDBSession
from .graph_snapshot import SQL_DIRECTORY

MAX_VOCABULARY_SIZE = 40_000


def write_chains(session: DuckDBSession, directory: IndexDirectory) -> None:
    """Store each eventuality's participants, as `NounAssociations` reads them."""
    session.run_script(
        "chains", SQL_DIRECTORY, noun_phrase_pattern=NOUN_PHRASE_PATTERN, max_vocabulary_size=MAX_VOCABULARY_SIZE
    )
    connection = session.connection
    participants = connection.sql(
        "SELECT unhex(id) AS id, coalesce(number, -1) AS noun "
        "FROM participants LEFT JOIN vocabulary ON word = noun ORDER BY participant"
    ).to_arrow_table()
    ids = participants["id"].cast(pa.binary(ID_BYTES)).combine_chunks()
    cues = connection.sql(
        "SELECT participant, number, place, negated FROM participant_cues JOIN vocabulary USING (word)"
    )
    arrays = {
        "ids": np.frombuffer(ids.buffers()[1] or b"", np.uint8, len(ids) * ID_BYTES).reshape(-1, ID_BYTES),
        "nouns": participants["noun"].to_numpy(),
        "words": np.frombuffer(" ".join(read_vocabulary(session)).encode(), np.uint8),
    }
    save_arrays(directory, directory.chains_path, arrays | cues.fetchnumpy())


def read_vocabulary(session: DuckDBSession) -> list[str]:
    """Return the words that `write_chains` selected, most frequent first."""
    return [word for (word,) in session.connection.sql("SELECT word FROM vocabulary ORDER BY number").fetchall()]


def save_arrays(directory: IndexDirectory, path: Path, arrays: dict[str, Any]) -> None:
    """Store `arrays` atomically at `path`, which is in the locked `directory`."""
    temporary_path = directory.get_temporary_path()  # not beside `path`, where a kill would leave corpus text behind
    with temporary_path.open("wb") as file:
        np.savez(file, **arrays)
    rename_atomically(temporary_path, path)
