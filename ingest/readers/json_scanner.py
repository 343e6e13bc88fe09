"""An incremental JSON scanner that steps through the outer containers and has `json` decode the values inside them.

Unlike ijson, it reports the line of each value, which identifies a record that has no id, and accepts what common
writers produce: NaN, unescaped control characters, unpaired surrogates and trailing commas.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TextIO

from ...core.errors import InputError
from ...core.streams import CHUNK_CHARACTERS, MAX_RECORD_CHARACTERS, RECORD_TOO_LONG, TruncatedInputError

DECODER = json.JSONDecoder(strict=False)

_WHITESPACE = re.compile(r"\s*")
_PARTIAL_TOKEN = re.compile(r"[\w.+\\-]{0,12}\s*")  # a prefix of a number, a literal or an escape sequence


def format_json_error(error: Exception) -> str:
    """Return the reason to report for the `error` that DECODER raised."""
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON ({error.msg.removesuffix(' at').removesuffix(' starting')})"
    return "not valid JSON (nested too deeply, or a number is too long)"


class JsonScanner:
    """A cursor in the JSON stream `text`, named `file` in errors. `line` is the line at the cursor.

    Its methods raise TruncatedInputError if the stream ends inside a value, and InputError for other syntax errors.
    """

    def __init__(self, text: TextIO, file: str) -> None:
        self._text, self._file = text, file
        self._buffer, self._position, self._depth = "", 0, 0
        self.line = 1

    def peek_character(self) -> str:
        """Skip whitespace and return the next character, or "" at the end of the stream."""
        while True:
            whitespace = _WHITESPACE.match(self._buffer, self._position)
            self._advance_to(whitespace.end() if whitespace else self._position)
            if self._position < len(self._buffer) or not self._fill_buffer():
                return self._buffer[self._position : self._position + 1]

    def accept_character(self, character: str) -> bool:
        """Consume `character` and return True if it is next."""
        is_next = self.peek_character() == character
        self._position += is_next
        return is_next

    def read_value(self) -> Any:
        """Consume and return the next value."""
        is_inside_value = self.peek_character() in '{["' or self._depth > 0
        while True:
            try:
                value, end = DECODER.raw_decode(self._buffer, self._position)
            except (ValueError, RecursionError) as error:
                if self._fill_buffer():
                    continue
                self._advance_to(getattr(error, "pos", self._position))
                is_at_end = _PARTIAL_TOKEN.fullmatch(self._buffer, self._position) or "Unterminated" in str(error)
                raise self.create_error(format_json_error(error), is_inside_value and bool(is_at_end)) from None
            if len(self._buffer) - end > 2 or not self._fill_buffer():  # a number may continue in the next chunk
                self._advance_to(end)
                return value

    def peek_value(self) -> Any:
        """Return the next value without consuming it, or None if it is invalid or exceeds the buffer."""
        if len(self._buffer) - self._position < CHUNK_CHARACTERS:
            self._fill_buffer()
        with suppress(ValueError, RecursionError):
            return DECODER.raw_decode(self._buffer, self._position)[0]

    def iterate_members(self, closing_bracket: str) -> Iterator[int]:
        """Yield the line of each member up to `closing_bracket`. The caller must consume each member."""
        self._depth += 1
        while not self.accept_character(closing_bracket):
            if not self.peek_character():
                raise self.create_error(f"not valid JSON ({closing_bracket} is missing)", is_truncated=True)
            yield self.line
            self.accept_character(",")
        self._depth -= 1

    def create_error(self, reason: str, is_truncated: bool = False) -> InputError:
        """Return an error with `reason` at the current line; a TruncatedInputError if `is_truncated`."""
        if is_truncated:
            return TruncatedInputError(self._file, self.line, f"the file is truncated: {reason}")
        return InputError(f"{self._file}:{self.line}: {reason}.")

    def _advance_to(self, position: int) -> None:
        self.line += self._buffer.count("\n", self._position, position)
        self._position = position

    def _fill_buffer(self) -> bool:
        """Double the unread part of the buffer. Return False at the end of the stream."""
        unread_length = len(self._buffer) - self._position
        if unread_length > MAX_RECORD_CHARACTERS:
            raise self.create_error(f"not valid JSON, or {RECORD_TOO_LONG}")
        if chunk := self._text.read(max(unread_length, CHUNK_CHARACTERS)):
            self._buffer, self._position = self._buffer[self._position :] + chunk, 0
        return bool(chunk)
