"""All settings, read from keyword arguments or `ASERGRAPH_*` environment variables."""

from pathlib import Path
from typing import Annotated, Any, Self

import platformdirs
from pydantic import AfterValidator, Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from .errors import InputError

ENVIRONMENT_PREFIX = "ASERGRAPH_"

AbsolutePath = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
PositiveNumber = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Settings(BaseSettings):
    """Immutable settings. A keyword argument overrides its variable, and an empty variable counts as unset."""

    model_config = SettingsConfigDict(
        env_prefix=ENVIRONMENT_PREFIX, env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    data: AbsolutePath = Field(
        default=Path("asergraph-data"),
        description="The data directory, as `--data`. It must be on a local disk.",
    )
    cache: AbsolutePath = Field(
        default_factory=lambda: platformdirs.user_cache_path("asergraph"),
        description="The directory for Neo4j's jars and cached NLI scores, shared by all data directories. "
        "By default the user's cache directory, such as `~/.cache/asergraph`. Copy it to a machine without a network.",
    )
    parser: str = Field(
        default="builtin",
        description="The dependency parser, as `--parser`: `builtin` or `stanza`, with `:DIRECTORY` for custom models.",
    )
    language_check: bool = Field(
        default=True,
        description="Whether extraction skips paragraphs that are not English. `false` is `--no-language-check`.",
    )
    api_key: str | None = Field(
        default=None,
        repr=False,
        description="The key that `serve` requires and that `Client` sends, as `Authorization: Bearer KEY`.",
    )
    query_timeout: PositiveNumber = Field(default=30, description="The timeout of a read query, in seconds.")

    neo4j_uri: str | None = Field(
        default=None,
        repr=False,
        description="The URI of your own Neo4j, 5.26 or later: `bolt://` or `neo4j://`, each also with `+s` or `+ssc`. "
        "If unset, a local server runs on the data directory.",
    )
    neo4j_user: str = Field(default="neo4j", description="The user name on your own Neo4j.")
    neo4j_password: str | None = Field(
        default=None, repr=False, description="That user's password. Unset for a server without authentication."
    )
    neo4j_database: str = Field(default="neo4j", description="The database name on your own Neo4j.")
    neo4j_browser: str | None = Field(
        default=None,
        description="The URL of Neo4j Browser for the explorer's links. By default it is derived from the server's.",
    )

    neo4j_memory: str | None = Field(
        default=None,
        description="The local server's heap and page cache together, such as `2g`; at least `512m`. By default a "
        "third of the machine's or container's memory. The heap gets two fifths, between 384 MiB and 8 GiB.",
    )
    neo4j_idle_minutes: PositiveNumber = Field(
        default=15, description="The idle timeout of the local server, in minutes without a client."
    )
    neo4j_java_options: str | None = Field(default=None, description="Extra JVM options for the local server.")
    maven_url: str | None = Field(
        default=None,
        repr=False,
        description="A Maven mirror from which to download the local server's jars. By default Maven Central.",
    )

    embedding_model: str = Field(
        default="sentence-transformers/all-MiniLM-L6-v2",
        description="The sentence encoder of `index`, `entail learn` and `bootstrap --paper --encoder`: "
        "a Hugging Face model name or a directory.",
    )
    nli_model: str = Field(
        default="cross-encoder/nli-deberta-v3-xsmall",
        description="The NLI model of `entail learn`: a Hugging Face model name or a directory.",
    )
    reader_model: str = Field(
        default="deepset/tinyroberta-squad2",
        description="The extractive reader of `ask`: a Hugging Face model name, a directory, or `none`. "
        "If it cannot be loaded, `ask` answers without it and says so.",
    )
    resolver_model: AbsolutePath | None = Field(
        default=None,
        description="The directory of the language model that `train-resolver` writes and `/resolve` reads. "
        "By default `resolver` in the data directory.",
    )
    wordnet: str | None = Field(
        default=None,
        description="WordNet's `dict` directory, NLTK's `wordnet.zip`, or `none`. "
        "By default Debian's, Homebrew's or NLTK's copy, if one is installed.",
    )
    glove: AbsolutePath | None = Field(
        default=None,
        description="A GloVe file for `bootstrap --paper`, as `--glove`. The default is the parser's word embeddings.",
    )

    @property
    def resolver_directory(self) -> Path:
        """`resolver_model`, or its default."""
        return self.resolver_model or self.data / "resolver"

    @classmethod
    def from_environment(cls, data: str | Path | None = None, parser: str | None = None, **overrides: Any) -> Self:
        """Return the environment's settings, overridden by `data` and `parser` if given, and by `overrides`.

        Raises:
            InputError: A value is invalid, or `overrides` names an unknown setting.
        """
        overrides |= {name: value for name, value in {"data": data, "parser": parser}.items() if value}
        try:
            return cls(**overrides)
        except ValidationError as error:
            problem = error.errors()[0]
            name = str(problem["loc"][0])
            if name not in cls.model_fields:
                raise InputError(f"Unknown setting {name!r}. The settings are {', '.join(cls.model_fields)}.") from None
            source = name if name in overrides else ENVIRONMENT_PREFIX + name.upper()
            value = f" {problem['input']!r}" if cls.model_fields[name].repr else ""
            raise InputError(f"Invalid value{value} for {source}. {problem['msg']}.") from None
