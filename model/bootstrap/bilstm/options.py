"""The options of a run of the paper's classifier."""

from dataclasses import dataclass

from ..options import LoopOptions

ENCODERS = ("lstm", "pretrained")


@dataclass(frozen=True)
class BiLstmOptions(LoopOptions):
    """Hyperparameters, with the paper's values. The field names are stored in classifier files and generate flags."""

    threshold: float = 0.5
    core_size: int = 10**9

    hide: float = 0.0  # the fraction of training instances whose connective is masked
    encoder: str = "lstm"
    glove: str | None = None

    every_pair: bool = True  # pair all eventualities of a sentence, not only adjacent ones
    min_frequency: int = 2  # of a pair in the training set
    examples: int = 10**9  # the maximum number of training examples per iteration

    vocabulary: int = 100_000
    word_width: int = 300
    lstm_width: int = 256  # in each direction
    hidden_width: int = 512
    shared: bool = False  # whether the four category classifiers share their encoders
    cues: bool = False  # whether the network receives the features of features.py
    dropout: float = 0.2
    batch_size: int = 512
    learning_rate: float = 0.001
