import pytest

from asergraph.ingest.readers import ReadOptions, read_documents


@pytest.fixture
def read_content(tmp_path):
    def read_content(name, content, **options):
        file = tmp_path / name
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_documents(file, ReadOptions(**options)))

    return read_content
