"""The network of the paper's Figure 3, in torch. `forward.py` implements the same function in NumPy.

The attribute names of these modules are the keys of stored weights and checkpoints.
"""

import numpy as np
import torch
from torch import Tensor, nn

from ....core.relation import CATEGORIES
from .inputs import FIRST_WORD_ID, SEGMENT_OFFSETS
from .options import BiLstmOptions


class BiLstmEncoder(nn.Module):
    """Three max-pooled BiLSTMs over the frozen word `vectors`, sized by `options`."""

    def __init__(self, vectors: np.ndarray, options: BiLstmOptions) -> None:
        super().__init__()
        table = torch.from_numpy(np.pad(vectors, ((FIRST_WORD_ID, 0), (0, 0))))
        table[1:FIRST_WORD_ID].normal_(std=0.5)
        self.words = nn.Embedding.from_pretrained(table, freeze=True)
        self.readers = nn.ModuleList(
            nn.LSTM(vectors.shape[1], options.lstm_width, batch_first=True, bidirectional=True) for _ in range(3)
        )

    def forward(self, inputs: Tensor) -> list[Tensor]:
        """Return the encodings of E1, E2 and the text for the word ids `inputs`."""
        segments = self.words(inputs).tensor_split(SEGMENT_OFFSETS, dim=1)
        return [layer(segment)[0].amax(dim=1) for layer, segment in zip(self.readers, segments, strict=True)]


class ProjectionEncoder(nn.Module):
    """Three projections of a frozen pretrained encoder's vectors, from `width` to the size that `options` sets."""

    def __init__(self, width: int, options: BiLstmOptions) -> None:
        super().__init__()
        self.readers = nn.ModuleList(nn.Linear(width, 2 * options.lstm_width) for _ in range(3))

    def forward(self, inputs: Tensor) -> list[Tensor]:
        """Return the encodings of E1, E2 and the text for the embeddings `inputs`."""
        return [layer(inputs[:, index].float()).tanh() for index, layer in enumerate(self.readers)]


class RelationNetwork(nn.Module):
    """The encoders and one feed-forward classification head per relation category."""

    def __init__(self, vectors: np.ndarray | int, feature_count: int, options: BiLstmOptions) -> None:
        """`vectors` is the word embedding matrix, or the width of a pretrained encoder's embeddings."""
        super().__init__()
        self.encoders = nn.ModuleList(
            ProjectionEncoder(vectors, options) if isinstance(vectors, int) else BiLstmEncoder(vectors, options)
            for _ in range(1 if options.shared else len(CATEGORIES))
        )
        self.dropout = nn.Dropout(options.dropout)
        self.heads = nn.ModuleList(
            nn.Sequential(
                nn.Linear(5 * 2 * options.lstm_width + feature_count, options.hidden_width),
                nn.ReLU(),
                nn.Dropout(options.dropout),
                nn.Linear(options.hidden_width, 1 + len(types)),
            )
            for types in CATEGORIES.values()
        )

    def forward(self, inputs: Tensor, pair_features: Tensor) -> list[Tensor]:
        """Return, for each category, the logits of no relation and of its types, given `inputs` and `pair_features`."""
        features = []
        for encoder in self.encoders:
            h1, h2, hs = encoder(inputs)
            features.append(torch.cat([self.dropout(torch.cat([h1, h2, h1 - h2, h1 * h2, hs], 1)), pair_features], 1))
        return [head(features[index % len(features)]) for index, head in enumerate(self.heads)]
