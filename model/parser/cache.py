"""A cache for functions of one string. It is faster than `functools.lru_cache` and bounded by total key length."""

from collections.abc import Callable


class StringCache[Value](dict[str, Value]):
    """Maps a key to `function(key)`. It is cleared when the keys exceed `max_characters` in total."""

    def __init__(self, function: Callable[[str], Value], max_characters: int = 1_500_000) -> None:
        self._function, self._max_characters, self._character_count = function, max_characters, 0

    def __missing__(self, key: str) -> Value:
        self._character_count += len(key)
        if self._character_count > self._max_characters:
            self.clear()
            self._character_count = len(key)
        value = self[key] = self._function(key)
        return value
