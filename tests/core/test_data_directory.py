import stat

from asergraph.ingest.jobs.queue import JobQueue
from asergraph.ingest.ledger import Ledger


def get_mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_new_and_existing_data_directories_are_private(tmp_path):
    data = tmp_path / "data"
    JobQueue(data).add_job("notes", [("1", "It rains.")])
    assert (get_mode(data), get_mode(data / "jobs.sqlite")) == (0o700, 0o600)
    with Ledger.open(data, create=True):
        assert (get_mode(data / "ledger"), get_mode(data / "ledger" / "catalog.sqlite")) == (0o700, 0o600)
    paths = [data, data / "ledger", data / "jobs.sqlite"]
    for path in paths:
        path.chmod(0o755)
    with Ledger.open(data):
        assert list(map(get_mode, paths)) == [0o700] * 3


def test_a_directory_with_other_files_keeps_its_mode(tmp_path):
    (tmp_path / "index.html").touch()
    tmp_path.chmod(0o755)
    JobQueue(tmp_path).add_job("notes", [("1", "It rains.")])
    with Ledger.open(tmp_path, create=True):
        modes = [get_mode(tmp_path / name) for name in ("", "ledger", "jobs.sqlite")]
    assert modes == [0o755, 0o700, 0o600]
