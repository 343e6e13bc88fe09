"""Print the dependency trees of each document as CoNLL-U. Every non-space character is in some token."""

import argparse
import logging
import sys

from .options import add_input_options, add_parser_option, build_read_options

log = logging.getLogger(__name__)

EXAMPLES = """examples:
  echo "I was hungry, so I had lunch." | asergraph parse -
  asergraph parse novel.txt > novel.conllu
  asergraph parse reviews.jsonl --parser stanza"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `parse` to `parser`."""
    parser.add_argument("paths", metavar="FILE", nargs="+", help="a file, a directory, or - for standard input")
    add_input_options(parser)
    add_parser_option(parser)


def run(args: argparse.Namespace) -> int:
    """Parse the files in `args`, and return the exit status. Raise InputError if one cannot be read."""
    from ..core.conllu import format_document
    from ..core.document import Document, Skip
    from ..core.settings import Settings
    from ..ingest.executors.process_pool import batch_documents
    from ..ingest.readers import find_files, get_display_name, stream_documents
    from ..ingest.readers.chunking import get_input_line
    from ..model.parser import load_parser

    settings = Settings.from_environment(args.data, args.parser)
    sentence_count = 0
    for path in find_files(args.paths, excluded_directory=settings.data):
        for batch in batch_documents(stream_documents(path, build_read_options(args))):
            texts = [item.text for item in batch if isinstance(item, Document) and item.sentences is None]
            parses = iter(load_parser(settings.parser).parse(texts) if texts else ())
            for item in batch:
                if isinstance(item, Skip):
                    log.warning("%s (skipped)", item)
                    continue
                sentences = next(parses) if item.sentences is None else item.sentences
                for sentence in sentences:
                    if sentence.error:
                        line = get_input_line(item, sentence.starts[0])
                        log.warning("%s (not parsed)", Skip(get_display_name(path), line, sentence.error))
                conllu = format_document(item, sentences, sentence_count + 1)
                sys.stdout.buffer.write(conllu.encode(errors="replace"))
                sentence_count += len(sentences)
    return 0
