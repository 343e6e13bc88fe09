"""An adapter for Stanza's English pipeline. It uses a GPU if one is available."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ...core.conllu import compute_word_spans, normalize_label
from ...core.errors import InputError, require_extra
from ...core.penn_tags import get_penn_tag
from ...core.sentence import Sentence
from .placeholder import LONG_SENTENCE_ERROR, LONG_TOKEN_ERROR, build_placeholder_sentence
from .segmentation import MAX_SENTENCE_WORDS
from .tokenizer import MAX_TOKEN_CHARACTERS

TOKENIZATION_PROCESSORS, ANALYSIS_PROCESSORS = "tokenize,mwt", "pos,lemma,depparse"

_LINE_BREAK = r"(?>\r\n|[\r\n\u2028])"
_SEGMENT_BOUNDARY = re.compile(
    rf"{_LINE_BREAK}[^\S\r\n\u2028]*+{_LINE_BREAK}|\u2029|(?<!\S)(\S{{{MAX_TOKEN_CHARACTERS + 1},}})"
)


class StanzaParser:
    """A parser backed by Stanza. `name` identifies the library version and the dependency model."""

    def __init__(self, directory: Path | None = None) -> None:
        """Load the models from `directory`, as written by `stanza.download`, or by default from Stanza's hub.

        Raises InputError if the `stanza` extra is missing or the models cannot be loaded.
        """
        require_extra("stanza", "stanza")
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        import stanza

        source_options: dict[str, Any] = {"download_method": "reuse_resources"}
        if directory:
            source_options = {"download_method": None, "dir": str(directory)}
        try:
            self._pipeline: Any = stanza.Pipeline(
                "en", processors=f"{TOKENIZATION_PROCESSORS},{ANALYSIS_PROCESSORS}", verbose=False, **source_options
            )
        except (OSError, ValueError) as error:
            raise InputError(
                f"Stanza's English models could not be loaded from {directory or 'its hub'} ({type(error).__name__}).\n"
                "Download them with stanza.download('en', model_dir=DIRECTORY), and pass --parser stanza:DIRECTORY."
            ) from error
        self._document_class = stanza.Document
        model_name = Path(self._pipeline.config["depparse_model_path"]).stem
        self.name = f"stanza-{stanza.__version__}-{model_name}"

    def parse(self, texts: Sequence[str]) -> list[list[Sentence]]:
        """Return the sentences of each of `texts`. Text beyond a length limit becomes a placeholder sentence."""
        parsed: list[list[Sentence]] = [[] for _ in texts]
        paragraphs = []
        for sentences, text in zip(parsed, texts, strict=True):
            for start, end, is_oversized in _split_segments(text):
                if is_oversized:
                    sentences.append(build_placeholder_sentence([text[start:end]], [start], [end], LONG_TOKEN_ERROR))
                elif text[start:end].strip():
                    paragraphs.append((sentences, start, re.sub(r"\s", " ", text[start:end])))
        if not paragraphs:
            return parsed
        documents = self._pipeline.bulk_process(
            [paragraph for _, _, paragraph in paragraphs], processors=TOKENIZATION_PROCESSORS
        )
        parsable = []
        for (sentences, offset, paragraph), document in zip(paragraphs, documents, strict=True):
            for stanza_sentence in document.sentences:
                sentences.append(_build_flat_sentence(stanza_sentence, paragraph, offset))
                if len(stanza_sentence.words) <= MAX_SENTENCE_WORDS:
                    parsable.append(sentences[-1])
        if parsable:
            words = [[{"id": i, "text": form} for i, form in enumerate(sentence.forms, 1)] for sentence in parsable]
            analyzed = self._pipeline.process(self._document_class(words), processors=ANALYSIS_PROCESSORS)
            for sentence, stanza_sentence in zip(parsable, analyzed.sentences, strict=True):
                _copy_annotations(sentence, stanza_sentence.words)
        return [sorted(sentences, key=lambda sentence: sentence.starts[0]) for sentences in parsed]


def _split_segments(text: str) -> Iterator[tuple[int, int, bool]]:
    """Yield (start, end, is_oversized) for each paragraph of `text`, and for each oversized token, which splits one."""
    start = 0
    for boundary in _SEGMENT_BOUNDARY.finditer(text):
        yield start, boundary.start(), False
        if boundary[1]:
            yield *boundary.span(), True
        start = boundary.end()
    yield start, len(text), False


def _build_flat_sentence(stanza_sentence: Any, paragraph: str, offset: int) -> Sentence:
    """Return a placeholder with the words of `stanza_sentence`. It remains one if it is too long to analyze."""
    forms, spans, multiword_tokens = [], [], []
    for token in stanza_sentence.tokens:
        surface_text = paragraph[token.start_char : token.end_char]
        words = [word.text for word in token.words] if len(token.words) > 1 else [surface_text]
        if len(words) > 1:
            multiword_tokens.append((len(forms), len(forms) + len(words) - 1))
        forms += words
        spans += compute_word_spans(surface_text, words, offset + token.start_char)
    sentence = build_placeholder_sentence(
        forms, [start for start, _ in spans], [end for _, end in spans], LONG_SENTENCE_ERROR
    )
    sentence.multiword_tokens = multiword_tokens or None
    return sentence


def _copy_annotations(sentence: Sentence, words: list[Any]) -> None:
    sentence.error = None
    for i, word in enumerate(words):
        lemma, label = word.lemma or word.text, normalize_label(word.deprel)
        sentence.lemmas[i], sentence.upos[i], sentence.heads[i], sentence.labels[i] = (
            lemma,
            word.upos,
            word.head - 1,
            label,
        )
        sentence.xpos[i] = get_penn_tag(word.text, lemma, word.upos, word.xpos, word.feats or "", label)
