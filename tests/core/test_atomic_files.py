import stat

import pytest

from asergraph.core.atomic_files import write_atomically


def test_a_failed_write_leaves_the_old_content_and_no_temporary_file(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(b"old")
    with pytest.raises(ValueError), write_atomically(path) as file:
        file.write(b"new")
        raise ValueError
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


def test_a_private_file_is_never_readable_by_others(tmp_path):
    with write_atomically(tmp_path / "file", private=True) as file:
        file.write(b"new")
        assert [stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()] == [0o600]
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"file": b"new"}
