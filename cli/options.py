"""Options that several commands share."""

import argparse
import os
from typing import TYPE_CHECKING

from ..ingest.readers.options import FORMATS, ReadOptions
from ..model.parser import PARSER_NAMES

if TYPE_CHECKING:
    from ..core.settings import Settings


def parse_positive_int(text: str) -> int:
    """Convert the argument `text`. Raise `ArgumentTypeError` unless it is an integer of at least 1."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def add_json_option(parser: argparse.ArgumentParser) -> None:
    """Add --json to the `parser` of a command that has a REST endpoint."""
    parser.add_argument("--json", action="store_true", help="print the JSON that the REST API returns")


def add_encoding_option(parser: argparse.ArgumentParser) -> None:
    """Add --encoding to `parser`."""
    parser.add_argument(
        "--encoding", type=_validate_encoding, default="utf-8", help="the input's text encoding (default: utf-8)"
    )


def add_input_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that `build_read_options` reads to `parser`."""
    format_help = "the input's format; lines is one document a line (default: by each file's suffix)"
    parser.add_argument("--format", choices=FORMATS, help=format_help)
    text_help = "the field or column that holds a record's text; a.b for a nested one (default: text)"
    parser.add_argument("--text-field", metavar="NAME", default="text", help=text_help)
    id_help = "the field or column that holds a record's id (default: id, if present)"
    parser.add_argument("--id-field", metavar="NAME", help=id_help)
    metadata_help = "the fields to keep as metadata, separated by commas; '' for none (default: all short scalar ones)"
    parser.add_argument("--metadata-fields", metavar="NAMES", type=_parse_field_names, help=metadata_help)
    add_encoding_option(parser)


def build_read_options(args: argparse.Namespace) -> ReadOptions:
    """Return the values in `args` of the options that `add_input_options` adds."""
    return ReadOptions(args.format, args.text_field, args.id_field, args.encoding, args.metadata_fields)


def _parse_field_names(names: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, names.split(","))))


def add_where_option(parser: argparse.ArgumentParser) -> None:
    """Add the repeatable --where to `parser`."""
    where_help = "use only documents with this metadata or source; also FIELD>=VALUE and FIELD<=VALUE; may be repeated"
    parser.add_argument("--where", metavar="FIELD=VALUE", action="append", default=[], help=where_help)


def add_parser_option(parser: argparse.ArgumentParser) -> None:
    """Add --parser to `parser`."""
    parser_help = "the dependency parser; append :DIRECTORY for custom models (default: ASERGRAPH_PARSER, or builtin)"
    parser.add_argument("--parser", metavar="|".join(PARSER_NAMES), type=_validate_parser_name, help=parser_help)


def add_extractor_options(parser: argparse.ArgumentParser) -> None:
    """Add --parser and --no-language-check to `parser`."""
    add_parser_option(parser)
    language_help = "also extract from paragraphs that do not look English (default: ASERGRAPH_LANGUAGE_CHECK)"
    parser.add_argument("--no-language-check", action="store_true", help=language_help)


def build_extractor_settings(args: argparse.Namespace) -> Settings:
    """Return the environment's settings, overridden by --data and the options that `add_extractor_options` adds."""
    from ..core.settings import Settings

    overrides = {"language_check": False} if args.no_language_check else {}
    return Settings.from_environment(args.data, args.parser, **overrides)


def add_workers_option(parser: argparse.ArgumentParser) -> None:
    """Add --workers to `parser`."""
    parser.add_argument(
        "--workers",
        metavar="N",
        type=parse_positive_int,
        default=os.process_cpu_count() or 1,
        help="the number of worker processes (default: one for each core)",
    )


def _validate_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"{name!r} is no known encoding; try utf-8, cp1252 or utf-16") from None
    return name


def _validate_parser_name(name: str) -> str:
    if name.partition(":")[0] not in PARSER_NAMES:
        raise argparse.ArgumentTypeError(f"{name!r} is none of {', '.join(PARSER_NAMES)}")
    return name
