"""The parser network in torch. Each row of a batch is one passage, and `word_mask` is false for padding."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..features import FIRST_WORD_ROW

MAX_RELATIVE_DISTANCE = 40  # larger distances share one bias
MASKED_SCORE = -1e4
LEARNED_WORD_COUNT = 5_000


@dataclass(frozen=True)
class TransformerConfig:
    """The dimensions of the network."""

    width: int = 160
    layers: int = 5
    heads: int = 4
    head_width: int = 24
    feed_forward_width: int = 256
    arc_width: int = 80
    label_width: int = 160


def expand_distance_biases(table: Tensor, length: int) -> Tensor:
    """Return a `length` by `length` matrix whose element [..., i, j] is the entry of `table` for the offset j - i."""
    positions = torch.arange(length, device=table.device)
    buckets = (positions - positions[:, None]).clamp(
        -MAX_RELATIVE_DISTANCE, MAX_RELATIVE_DISTANCE
    ) + MAX_RELATIVE_DISTANCE
    return table.index_select(-1, buckets.flatten()).unflatten(-1, (length, length))


def apply_layer_norm(states: Tensor) -> Tensor:
    """Normalize the last dimension of `states`, without learned parameters."""
    return functional.layer_norm(states, states.shape[-1:])


class PredictionHeads(nn.Module):
    """Predicts sentence starts, tags, heads and labels from one state per word. A root is its own head."""

    def __init__(self, width: int, arc_width: int, label_width: int, tag_count: int, label_count: int) -> None:
        super().__init__()
        self.sentence_start, self.tag = nn.Linear(width, 1), nn.Linear(width, tag_count)
        self.dependent, self.head = nn.Linear(width, arc_width), nn.Linear(width, arc_width)
        self.distances = nn.Parameter(torch.zeros(2 * MAX_RELATIVE_DISTANCE + 1))
        self.label_hidden, self.label_output = nn.Linear(2 * width, label_width), nn.Linear(label_width, label_count)

    def score_arcs(self, states: Tensor, group_ids: Tensor) -> Tensor:
        """Return the scores [passage, word, head] for `states`, masking arcs between different `group_ids`."""
        scores = self.dependent(states) @ self.head(states).mT * self.head.out_features**-0.5
        scores = scores + expand_distance_biases(self.distances, states.shape[1])
        return scores.masked_fill(group_ids[:, :, None] != group_ids[:, None, :], MASKED_SCORE)

    def score_labels(self, states: Tensor, heads: Tensor) -> Tensor:
        """Return the label logits of the arc from each word of `states` to its entry in `heads`."""
        head_states = states.gather(1, heads[..., None].expand_as(states))
        return self.label_output(self.label_hidden(torch.cat([states, head_states], -1)).relu())

    def compute_loss(self, states: Tensor, batch: dict[str, Tensor]) -> Tensor:
        """Return the mean per-word loss of `states` against the gold columns of `batch`.

        Heads are scored over the whole passage, so that they remain usable when a sentence boundary is missed.
        """
        word_mask = batch["word_mask"]
        logits = {
            "tags": self.tag(states),
            "heads": self.score_arcs(states, word_mask),
            "labels": self.score_labels(states, batch["heads"]),
        }
        start_logits = self.sentence_start(states)[..., 0]
        losses = 2 * functional.binary_cross_entropy_with_logits(
            start_logits, batch["starts_sentence"].float(), reduction="none"
        )
        for name, scores in logits.items():
            losses = losses - scores.log_softmax(-1).gather(-1, batch[name][..., None])[..., 0]
        return (losses * word_mask).sum() / word_mask.sum()

    def predict(self, states: Tensor, word_mask: Tensor) -> dict[str, Tensor]:
        """Return the greedy sentence starts, tags, heads and labels for `states`. `word_mask` is false for padding."""
        starts_sentence = (self.sentence_start(states)[..., 0] > 0) | ~word_mask
        starts_sentence[:, 0] = True
        heads = self.score_arcs(states, starts_sentence.cumsum(1)).argmax(-1)
        labels = self.score_labels(states, heads).argmax(-1)
        return {
            "starts_sentence": starts_sentence,
            "tags": self.tag(states).argmax(-1),
            "heads": heads,
            "labels": labels,
        }


class TransformerLayer(nn.Module):
    """A pre-norm transformer layer with a learned relative position bias for each attention head."""

    def __init__(self, config: TransformerConfig) -> None:
        super().__init__()
        self.heads, attention_width = config.heads, config.heads * config.head_width
        self.attention_input, self.attention_output = (
            nn.Linear(config.width, 3 * attention_width),
            nn.Linear(attention_width, config.width),
        )
        self.feed_forward_input, self.feed_forward_output = (
            nn.Linear(config.width, config.feed_forward_width),
            nn.Linear(config.feed_forward_width, config.width),
        )
        for parameter in (*self.attention_output.parameters(), *self.feed_forward_output.parameters()):
            nn.init.zeros_(parameter)
        # Initially, one head attends to the previous word, one to the next, and the others to wider windows.
        distances = torch.arange(-MAX_RELATIVE_DISTANCE, MAX_RELATIVE_DISTANCE + 1.0)
        near = [-1.5 * (distances - side).abs().clamp(max=6) for side in (-1, 1)]
        far = [-distances.abs() / 4**head for head in range(1, config.heads - 1)]
        self.distances = nn.Parameter(torch.stack(near + far))

    def forward(self, states: Tensor, padding_bias: Tensor, dropout: float) -> Tensor:
        """Transform `states`. `padding_bias` is added to the attention scores, and `dropout` is a probability."""
        queries, keys, values = (
            self.attention_input(apply_layer_norm(states)).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        )
        scores = (queries * queries.shape[-1] ** -0.5) @ keys.mT
        attention = scores.add_(expand_distance_biases(self.distances, states.shape[1])).add_(padding_bias).softmax(-1)
        states = states + self.attention_output((attention @ values).transpose(1, 2).flatten(2))
        return states + functional.dropout(
            self.feed_forward_output(self.feed_forward_input(apply_layer_norm(states)).relu_()), dropout
        )


class ParserModel(nn.Module):
    """The network of both the teacher and the student.

    A word's embedding is a projection of its pretrained vector plus learned feature embeddings. The teacher's batches
    also have `context`, the contextual embeddings of a pretrained encoder.
    """

    def __init__(
        self,
        config: TransformerConfig,
        pretrained_embeddings: Tensor,
        context_width: int,
        tag_count: int,
        label_count: int,
    ) -> None:
        super().__init__()
        self.config = config
        self.pretrained_embeddings = nn.Buffer(functional.pad(pretrained_embeddings, (0, 0, FIRST_WORD_ROW, 0)))
        self.projection = nn.Linear(pretrained_embeddings.shape[1], config.width, bias=False)
        self.context = nn.Linear(context_width, config.width, bias=False)
        self.learned_embeddings = nn.Parameter(
            0.02 * torch.randn(FIRST_WORD_ROW + LEARNED_WORD_COUNT + 1, config.width)
        )
        self.layers = nn.ModuleList(TransformerLayer(config) for _ in range(config.layers))
        self.outputs = PredictionHeads(config.width, config.arc_width, config.label_width, tag_count, label_count)

    def build_embedding_table(self) -> Tensor:
        """Return the embedding of every feature row, with the projection applied."""
        return self._embed(
            torch.arange(len(self.pretrained_embeddings), device=self.learned_embeddings.device)[:, None]
        )

    def forward(self, batch: dict[str, Tensor], dropout: float = 0) -> Tensor:
        """Return the final state of each word of `batch`, with the probability `dropout`."""
        vectors = self._embed(batch["features"].flatten(0, 1)).unflatten(0, batch["word_mask"].shape)
        if "context" in batch:
            vectors = vectors + self.context(functional.dropout(batch["context"].float(), dropout))
        return self.encode(functional.dropout(vectors, dropout), batch["word_mask"], dropout)

    def encode(self, vectors: Tensor, word_mask: Tensor, dropout: float = 0) -> Tensor:
        """Apply the transformer layers to `vectors`, ignoring the positions where `word_mask` is false."""
        padding_bias = ~word_mask[:, None, None] * MASKED_SCORE
        for layer in self.layers:
            vectors = layer(vectors, padding_bias, dropout)
        return apply_layer_norm(vectors)

    def _embed(self, features: Tensor) -> Tensor:
        learned = functional.embedding_bag(
            features.clamp(max=len(self.learned_embeddings) - 1), self.learned_embeddings, mode="sum"
        )
        return learned + self.projection(self.pretrained_embeddings[features[:, 0]])
