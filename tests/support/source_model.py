"""An in-memory model of which documents should count, written from the rules in docs/guides/ingest.md."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

type Content = tuple[tuple[str | None, str], ...]  # (id, text) pairs; a plain text file has one, without an id


@dataclass
class SourceModel:
    """`disk` is what the user's files hold now; the other fields are what the graph should hold."""

    disk: dict[Path, Content] = field(default_factory=dict)
    file_sources: dict[Path, Content] = field(default_factory=dict)
    feed_files: dict[Path, Content] = field(default_factory=dict)  # read into one named source
    feed_records: dict[str, tuple[str, set[Path]]] = field(default_factory=dict)  # id: text, files that supplied it
    posted: dict[str, str] = field(default_factory=dict)  # by id or, without one, by text

    def count_texts(self):
        """Return how many documents have each text."""
        texts = [text for content in set(self.file_sources.values()) for _, text in content]
        texts += {text for content in self.feed_files.values() for key, text in content if key is None}
        texts += [text for text, _ in self.feed_records.values()]
        return Counter([*texts, *self.posted.values()])

    def ingest_directory(self, directory, prune):
        for path, content in self._list_nonempty_files(directory):
            for old_path in self._find_moved_paths(self.file_sources, content):
                del self.file_sources[old_path]
            self.file_sources[path] = content
        for path in self._find_missing_paths(self.file_sources, directory) if prune else ():
            del self.file_sources[path]

    def ingest_feed(self, directory, prune, replace):
        """Return the number of files that are refused for an id conflict."""
        refused_count = 0
        for path, content in self._list_nonempty_files(directory):
            refused_count += not self._ingest_feed_file(path, content, replace)
        if prune and not 0 < refused_count == sum(file.is_relative_to(directory) for file in self.disk):
            for path in self._find_missing_paths(self.feed_files, directory):
                del self.feed_files[path]
                records = ((key, text, paths - {path}) for key, (text, paths) in self.feed_records.items())
                self.feed_records = {key: (text, paths) for key, text, paths in records if paths}
        return refused_count

    def post_documents(self, documents):
        self.posted |= {key or text: text for key, text in documents}

    def remove_directory(self, directory):
        self.file_sources = {path: each for path, each in self.file_sources.items() if directory not in path.parents}

    def _ingest_feed_file(self, path, content, replace):
        old_paths = set(self._find_moved_paths(self.feed_files, content))
        records = {
            key: (text, {path if supplier in old_paths else supplier for supplier in suppliers})
            for key, (text, suppliers) in self.feed_records.items()
        }
        for key, text in (record for record in content if record[0]):
            old_text, suppliers = records.get(key, (text, set()))
            if old_text != text and suppliers != {path} and not replace:
                return False
            records[key] = (text, suppliers | {path} if old_text == text else {path})
        self.feed_records = records
        self.feed_files = {file: each for file, each in self.feed_files.items() if file not in old_paths}
        self.feed_files[path] = content
        return True

    def _list_nonempty_files(self, directory):
        return sorted((path, content) for path, content in self.disk.items() if content and directory in path.parents)

    def _find_moved_paths(self, known_files, content):
        return [path for path, known in known_files.items() if known == content and path not in self.disk]

    def _find_missing_paths(self, known_files, directory):
        return [path for path in known_files if directory in path.parents and path not in self.disk]
