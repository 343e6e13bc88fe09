"""The layout of DATA/bootstrap/. It is apart from the life cycle so that `extract` need not import Neo4j's driver."""

from pathlib import Path


def get_bootstrap_directory(data: Path) -> Path:
    """Return the directory of the classifier, its report and its checkpoints in the data directory `data`."""
    return data / "bootstrap"


def get_classifier_path(data: Path) -> Path:
    """Return the path of the saved classifier in the data directory `data`."""
    return get_bootstrap_directory(data) / "classifier.npz"
