"""Loads the optional reader model once for each process, and reports why if it cannot."""

import logging
import threading
from typing import NamedTuple

from ...core.errors import InputError
from .ranking import SpanReader

DISABLED_READER = "none"
LOAD_WAIT_SECONDS = 10  # while another thread loads the model

log = logging.getLogger(__name__)


class ReaderState(NamedTuple):
    """The reader, or a warning that says why the configured one is missing."""

    reader: SpanReader | None
    warning: str | None = None


_states = {DISABLED_READER: ReaderState(None)}
_load_lock = threading.Lock()


def load_reader(name: str) -> ReaderState:
    """Return the reader `name`, and download it if necessary. A failure is not retried in this process."""
    if name not in _states:
        if not _load_lock.acquire(timeout=LOAD_WAIT_SECONDS):
            return ReaderState(None, f"Answered without the reader model {name}, which is still loading.")
        try:
            _states[name] = _states.get(name) or _create_state(name)
        finally:
            _load_lock.release()
    return _states[name]


def _create_state(name: str) -> ReaderState:
    from ..encoders.model_reference import check_download, is_model_available  # these imports are slow
    from ..encoders.pretrained import ExtractiveReader

    try:
        if not is_model_available(name):
            check_download(name)
            log.info("Downloading the reader model %s. Set ASERGRAPH_READER_MODEL=none to do without it.", name)
        return ReaderState(ExtractiveReader(name))
    except InputError as error:
        advice = "Set ASERGRAPH_READER_MODEL to a model directory, or to none."
        return ReaderState(None, f"Answered without the reader model. {str(error).splitlines()[0]} {advice}")
