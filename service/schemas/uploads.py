"""The options and the results of adding a file, and the status of a job."""

from typing import TypedDict

from pydantic import BaseModel, Field, field_validator

from ...core.results import define_flag_field
from ...ingest.jobs.queue import Job, JobOutcome
from .documents import SourceName
from .requests import RequestModel

MAX_LISTED_FILE_SKIPS = 100


class FileArguments(TypedDict, total=False):
    """The keyword arguments of `add_file`. `FileOptions` describes them."""

    source: str
    format: str
    text_field: str
    id_field: str
    encoding: str


class FileOptions(RequestModel):
    """How to read a file. The options are those of `asergraph ingest`."""

    name: SourceName = Field(description="The file's name, whose suffix selects the format.", examples=["notes.txt"])
    source: SourceName | None = Field(None, description="The default is `name`.")
    format: str | None = Field(None, description="Overrides the suffix.")
    text_field: str = Field("text", min_length=1, max_length=200, description="The field of a record's text.")
    id_field: str | None = Field(None, min_length=1, max_length=200, description="The default is `id`, if present.")
    encoding: str = "utf-8"

    @field_validator("name")
    @classmethod
    def _validate_name(cls, name: str) -> str:
        if "/" in name:
            raise ValueError("It must be a file's name, without its directory")
        return name

    @field_validator("format")
    @classmethod
    def _validate_format(cls, format: str | None) -> str | None:
        from ...ingest.readers import FORMATS  # keeps the readers out of the client's imports

        if format not in (None, *FORMATS):
            raise ValueError(f"It must be one of {', '.join(FORMATS)}")
        return format

    @field_validator("encoding")
    @classmethod
    def _validate_encoding(cls, encoding: str) -> str:
        try:
            "a".encode(encoding)
        except LookupError:
            raise ValueError(f"{encoding[:50]!r} is not a text encoding") from None
        return encoding


class FileSkips(BaseModel):
    """The records of a file that could not be read, and so are not among its job's documents."""

    file_skipped: int
    file_skips: list[str] = Field(description=f"The first {MAX_LISTED_FILE_SKIPS}, each with its line and reason.")


class FileOutcome(FileSkips, JobOutcome):
    """The result of adding a file."""


class FileJob(Job, FileSkips):
    """The job that adds a file's documents."""


class JobStatus(Job):
    """A job, and whether the database lets it proceed."""

    database_down: bool = define_flag_field("Present only if true: the job is unfinished, and Neo4j does not respond.")
