"""Extracts the speech in a SubRip or WebVTT file, joining sentences that span several cues."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple, TextIO

from ...core.errors import InputError
from ...core.streams import CHUNK_CHARACTERS
from .chunking import MAX_PART_CHARACTERS
from .sentence_boundaries import may_refer_back

_MAX_PAUSE_SECONDS = 5  # a longer silence starts a paragraph
_MAX_UNPUNCTUATED_CHARACTERS = 400  # automatic captions have no full stops
_MAX_PARAGRAPH_CHARACTERS = 5000
_MAX_CUE_LINES = 100

_TIME = r"(?:(\d{1,3}):)?(\d{1,2}):(\d{1,2})(?:[,.:]\d+)?"
_TIMING = re.compile(rf"{_TIME}\s*[-–—]{{1,2}}\s?>\s*{_TIME}")
_NON_SPEECH = re.compile(
    r"</?[A-Za-z][^<>]*>|<[\d:.]+>|\{[^{}]*\}|\[[^\[\]]*\]|\([^()a-z]*\)|^\([^()]*\)|[♪♫]", re.MULTILINE
)
_SPEAKER_MARKER = re.compile(r"(?:[-–—]|>>)+\s*(?:[A-Z][A-Z\d .'#]{1,25}:\s+)?|[A-Z][A-Z\d .'#]{1,25}:(?:\s+|$)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]*)>")
_SENTENCE_END = re.compile(r"[.!?…。！？][\"'”’)]*$")
_ELLIPSIS = ("...", "…")


class _SubtitleCue(NamedTuple):
    line: int
    pause_seconds: int  # since the end of the previous cue
    text: str


class _SpeechLine(NamedTuple):
    line: int
    pause_seconds: int
    starts_turn: bool
    text: str


def read_subtitle_paragraphs(text: TextIO, file: str) -> Iterator[tuple[int, str]]:
    """Yield the input line and text of each paragraph in `text`. Raise InputError for `file` if it has no cues."""
    paragraph, start_line, sentence_length = "", 0, 0
    for number, pause_seconds, starts_turn, line in _read_speech_lines(text, file):
        if paragraph.endswith(_ELLIPSIS) and not starts_turn and (line.startswith(_ELLIPSIS) or line[0].islower()):
            paragraph = paragraph.rstrip(".… ")
        line = line.lstrip(".… ") if line.startswith(_ELLIPSIS) else line
        ends_sentence = _SENTENCE_END.search(paragraph[-8:]) is not None
        follows_pause = pause_seconds > _MAX_PAUSE_SECONDS and (ends_sentence or not line[:1].islower())
        if ends_sentence:
            is_too_long = len(paragraph) > _MAX_PARAGRAPH_CHARACTERS and not may_refer_back(line)
        else:
            is_too_long = sentence_length > _MAX_UNPUNCTUATED_CHARACTERS
        if paragraph and (starts_turn or follows_pause or is_too_long or len(paragraph) > MAX_PART_CHARACTERS):
            yield start_line, paragraph
            paragraph = ""
        start_line = start_line if paragraph else number
        sentence_length = len(line) + (sentence_length if paragraph and not ends_sentence and ". " not in line else 0)
        paragraph += ("\n" if ends_sentence else " ") + line if paragraph else line
    if paragraph:
        yield start_line, paragraph


def _read_speech_lines(text: TextIO, file: str) -> Iterator[_SpeechLine]:
    """Yield each line of speech once, although rolling captions repeat it in the following cues."""
    displayed_lines: list[str] = []
    speaker, pause_seconds = None, 0
    for cue in _read_cues(text, file):
        marked_text = _VOICE.sub(lambda voice: f"\0{voice[1]}\0", cue.text.replace("\0", ""))
        lines = [" ".join(line.split()) for line in html.unescape(_NON_SPEECH.sub("", marked_text)).split("\n")]
        lines = list(filter(None, lines))
        new_lines = lines if cue.pause_seconds > 0 else _remove_repeated_text(displayed_lines, lines)
        displayed_lines, pause_seconds = lines, max(pause_seconds, cue.pause_seconds)
        for index, line in enumerate(new_lines, len(lines) - len(new_lines)):
            unnamed, *voices = line.split("\0")
            for name, speech in [(None, unnamed), *zip(voices[::2], voices[1::2], strict=False)]:
                marker = _SPEAKER_MARKER.match(speech := speech.strip())
                starts_turn = marker is not None or name not in (None, speaker)
                speaker = name or speaker
                if speech := speech[marker.end() if marker else 0 :]:
                    yield _SpeechLine(cue.line + index, pause_seconds, starts_turn, speech)
                    pause_seconds = 0


def _remove_repeated_text(displayed_lines: list[str], lines: list[str]) -> list[str]:
    """Return `lines` without a start that repeats the end of `displayed_lines`, whose last line it may extend."""
    for count in range(min(len(displayed_lines), len(lines)), 0, -1):
        *complete_lines, last_line = displayed_lines[-count:]
        if lines[: count - 1] == complete_lines and f"{lines[count - 1]} ".startswith(f"{last_line} "):
            return [lines[count - 1][len(last_line) :], *lines[count:]]
    return lines


def _read_cues(text: TextIO, file: str) -> Iterator[_SubtitleCue]:
    lines: list[str] = []
    cue_line, pause_seconds, previous_end = 0, 0, 0
    has_text, is_webvtt, is_in_cue, follows_blank = False, False, False, True
    for number, line in enumerate(iter(lambda: text.readline(CHUNK_CHARACTERS), ""), 1):
        starts_block, follows_blank = follows_blank, line == "\n"
        line = line.strip().lstrip("\ufeff")
        is_webvtt |= starts_block and line.startswith("WEBVTT")
        has_text |= bool(line) and not is_webvtt
        if is_webvtt and starts_block and line:  # a header, a comment, a style or the identifier of a cue
            is_in_cue = False
        if timing := _TIMING.match(line):
            if lines and lines[-1].isdecimal() and not is_webvtt:  # the number of this cue
                lines.pop()
            yield _SubtitleCue(cue_line, pause_seconds, "\n".join(lines))
            hours, minutes, seconds, *end = (int(group or 0) for group in timing.groups())
            lines, cue_line, pause_seconds = [], number + 1, 3600 * hours + 60 * minutes + seconds - previous_end
            previous_end, is_in_cue = 3600 * end[0] + 60 * end[1] + end[2], True
        elif is_in_cue and line and "-->" not in line:
            lines.append(line)
            if len(lines) > _MAX_CUE_LINES:
                yield _SubtitleCue(cue_line, pause_seconds, "\n".join(lines[:-1]))
                lines, cue_line, pause_seconds = lines[-1:], number, 0
    if has_text and not cue_line:
        raise InputError(f"{file}: no subtitle times, such as 00:00:01,000 --> 00:00:02,500. Try --format txt.")
    yield _SubtitleCue(cue_line, pause_seconds, "\n".join(lines))
