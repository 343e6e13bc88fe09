"""A reader for WordNet's database files (Miller 1995) that parses synsets on demand."""

import os
import sys
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import NamedTuple

from ..core.errors import InputError
from ..core.settings import Settings

WORDNET_INSTALL_HINT = "Run `sudo apt-get install wordnet-base`, or set ASERGRAPH_WORDNET to WordNet's dict directory."

NOUN, VERB, ADJECTIVE, ADVERB = "nvar"
_FILE_SUFFIXES = {NOUN: "noun", VERB: "verb", ADJECTIVE: "adj", ADVERB: "adv"}
_SENSE_KEY_POS = {"1": NOUN, "2": VERB, "3": ADJECTIVE, "4": ADVERB, "5": ADJECTIVE}

# The supersenses of lexicographer files 3 to 28. The first holds the top of the hierarchy.
_NOUN_CLASSES = """entity act animal artifact attribute body cognition communication event feeling food group location
motive object person phenomenon plant possession process quantity relation shape state substance time""".split()


class Pointer(StrEnum):
    """WordNet's pointer symbols, as listed in wninput(5)."""

    HYPERNYM = "@"  # includes "instance of"
    HYPONYM = "~"
    ANTONYM = "!"
    ENTAILMENT = "*"
    CAUSE = ">"
    DERIVATION = "+"
    SIMILAR = "&"


class SynsetLink(NamedTuple):
    """A pointer to the synset with this `pos` and `offset`."""

    symbol: str
    pos: str
    offset: int
    source: int  # 1-based lemma number; 0 if the link joins whole synsets
    target: int


@dataclass(frozen=True, eq=False, slots=True)
class Synset:
    """A word sense. A WordNet holds one object per synset, so synsets compare and hash by identity."""

    pos: str
    offset: int
    lemmas: tuple[str, ...]  # lowercase, with spaces
    links: tuple[SynsetLink, ...]
    frames: frozenset[int]  # a verb's sentence frames, numbered as in wninput(5)
    lexicographer_file: int


class WordNet:
    """The database in `directory`. Words are lowercase lemmas with spaces ("give up")."""

    def __init__(self, directory: Traversable) -> None:
        self._directory = directory
        self._get_index = cache(self._read_index)
        self._get_data = cache(lambda pos: (directory / f"data.{_FILE_SUFFIXES[pos]}").read_bytes())
        self._get_synset = cache(self._read_synset)

    def get_synsets(self, word: str, pos: str) -> list[Synset]:
        """Return the senses of `word` as `pos`, most frequent first."""
        fields = self._get_index(pos).get(word.replace(" ", "_"), "").split()
        return [self._get_synset(pos, int(offset)) for offset in fields[-int(fields[1]) :]] if fields else []

    def iter_words(self, pos: str) -> Iterator[str]:
        """Yield every lemma with the part of speech `pos`."""
        return (word.replace("_", " ") for word in self._get_index(pos))

    def get_related_synsets(self, synset: Synset, pointer: Pointer) -> list[Synset]:
        """Return the synsets that `pointer` leads to from `synset`."""
        return [self._get_synset(link.pos, link.offset) for link in synset.links if link.symbol[0] == pointer]

    def get_related_words(self, word: str, synset: Synset, pointer: Pointer) -> list[str]:
        """Return the lemmas that the lexical `pointer` (antonym, derivation) leads to from `word` in `synset`."""
        return [
            self._get_synset(link.pos, link.offset).lemmas[link.target - 1]
            for link in synset.links
            if link.symbol == pointer and link.source and synset.lemmas[link.source - 1] == word
        ]

    def get_ancestors(self, synset: Synset) -> dict[Synset, int]:
        """Map `synset` and all its hypernyms, nearest first, to their distance from it."""
        distances, queue = {synset: 0}, [synset]
        for child in queue:
            for parent in self.get_related_synsets(child, Pointer.HYPERNYM):
                if parent not in distances:
                    distances[parent] = distances[child] + 1
                    queue.append(parent)
        return distances

    def get_sense_count(self, word: str, pos: str, sense_index: int) -> int:
        """Return the SemCor frequency of `get_synsets(word, pos)[sense_index]`."""
        return self._sense_counts.get((word, pos, sense_index), 0)

    def get_noun_class(self, noun: str) -> str | None:
        """Return the supersense (such as person or food) of the most frequent sense of `noun`, or None if unknown."""
        for synset in self.get_synsets(noun, NOUN)[:1]:
            noun_class = _NOUN_CLASSES[synset.lexicographer_file - 3]
            class_lemmas = (lemma for lemma in synset.lemmas if lemma in _NOUN_CLASSES)
            return next(class_lemmas, noun_class) if noun_class == "entity" else noun_class
        return None

    @cached_property
    def _sense_counts(self) -> dict[tuple[str, str, int], int]:
        counts = {}
        for line in (self._directory / "cntlist.rev").read_text("utf-8").splitlines():
            key, sense, count = line.split()
            word, _, code = key.partition("%")
            counts[word.replace("_", " "), _SENSE_KEY_POS[code[0]], int(sense) - 1] = int(count)
        return counts

    def _read_index(self, pos: str) -> dict[str, str]:
        lines = (self._directory / f"index.{_FILE_SUFFIXES[pos]}").read_text("utf-8").splitlines()
        return dict(line.split(" ", 1) for line in lines if not line.startswith(" "))

    def _read_synset(self, pos: str, offset: int) -> Synset:
        data = self._get_data(pos)
        fields = data[offset : data.index(b"|", offset)].decode().split()
        links_start = 5 + 2 * int(fields[3], 16)
        frames_start = links_start + 4 * int(fields[links_start - 1])
        lemmas = tuple(word.partition("(")[0].replace("_", " ").lower() for word in fields[4 : links_start - 1 : 2])
        links = tuple(
            SynsetLink(
                symbol,
                target_pos.replace("s", ADJECTIVE),
                int(target),
                int(lemma_numbers[:2], 16),
                int(lemma_numbers[2:], 16),
            )
            for symbol, target, target_pos, lemma_numbers in (
                fields[start : start + 4] for start in range(links_start, frames_start, 4)
            )
        )
        return Synset(pos, offset, lemmas, links, frozenset(map(int, fields[frames_start + 2 :: 3])), int(fields[1]))


def find_wordnet(settings: Settings | None = None) -> WordNet | None:
    """Return the WordNet at `settings.wordnet`, or if that is unset one that a package manager installed.

    `settings` defaults to the environment's. The result is None if there is no installation or the setting is "none".
    Raises InputError if the configured location has no WordNet.
    """
    if location := (settings or Settings.from_environment()).wordnet:
        if location.lower() == "none":
            return None
        if wordnet := _open_wordnet(Path(location).expanduser()):
            return wordnet
        raise InputError(f"ASERGRAPH_WORDNET is {location}, which has no data.verb. {WORDNET_INSTALL_HINT}")
    system_paths = ("/usr/share/wordnet", "/opt/homebrew/opt/wordnet", "/usr/local/opt/wordnet")
    nltk_roots = (Path.home(), Path(sys.prefix), Path(os.environ.get("CONDA_PREFIX", sys.prefix)))
    paths = [Path(path) for path in system_paths]
    paths += [root / "nltk_data/corpora" / name for root in nltk_roots for name in ("wordnet", "wordnet.zip")]
    return next(filter(None, map(_open_wordnet, paths)), None)


@cache
def _open_wordnet(path: Path) -> WordNet | None:
    directories = [zipfile.Path(path, "wordnet/")] if zipfile.is_zipfile(path) else [path, path / "dict"]
    return next((WordNet(directory) for directory in directories if (directory / "data.verb").is_file()), None)
