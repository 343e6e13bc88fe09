"""A sentence embedder, an NLI cross-encoder and an extractive reader, from the hub or a directory, on ONNX Runtime."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import erf, log_softmax
from tokenizers import Encoding

from ...core.errors import InputError
from .checkpoint import TensorFile
from .model_reference import ModelReference, resolve_embedding_model, resolve_model, resolve_nli_model
from .onnx_builder import MAX_TOKENS, build_encoder_graph
from .pooling import Transform, load_pooling
from .session import EncoderSession
from .tokenization import EncoderInput, load_tokenizer

NLI_LABELS = ("entailment", "neutral", "contradiction")

_MODEL_TYPES = ("bert", "roberta", "deberta-v2")
_MAX_READER_TOKENS = 384


class Embedder:
    """Maps texts to unit vectors, whose dot product is their similarity.

    `name` is passed to `resolve_embedding_model`; `Embedder(embedder.model_id)` loads the same weights again.
    `threads` defaults to OMP_NUM_THREADS or the CPU count. Raise InputError if the model is missing or unsupported.
    """

    def __init__(self, name: str | None = None, threads: int | None = None) -> None:
        model = resolve_embedding_model(name)
        self.name, self.model_id = model.name, model.id
        self._encoder = TransformerEncoder(model, threads, load_pooling(model))
        self.dimension = self._encoder.output_dimension

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """Return a float32 row of `dimension` values for each of `texts`."""
        return self._encoder.encode(texts)


class CrossEncoder:
    """A natural language inference classifier.

    `name` is passed to `resolve_nli_model`, and `threads` is as for `Embedder`. Raise InputError if the model is
    missing, unsupported, or has labels other than NLI_LABELS.
    """

    def __init__(self, name: str | None = None, threads: int | None = None) -> None:
        model = resolve_nli_model(name)
        self.name, self.model_id = model.name, model.id
        self._encoder = TransformerEncoder(model, threads, pool_states=None)
        columns = {label.lower(): int(column) for column, label in self._encoder.config.get("id2label", {}).items()}
        if set(columns) != set(NLI_LABELS):
            raise InputError(f"{self.name} is not an NLI model: its labels must be {', '.join(NLI_LABELS)}.")
        self._label_columns = [columns[label] for label in NLI_LABELS]

    def predict_log_probabilities(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """Return a row for each (premise, hypothesis) in `pairs`, with a column for each of NLI_LABELS."""
        model_type = self._encoder.config["model_type"]
        is_roberta = model_type == "roberta"
        apply_linear = self._encoder.apply_linear
        hidden = apply_linear("classifier.dense" if is_roberta else "pooler.dense", self._encoder.encode(pairs))
        hidden = hidden * (1 + erf(hidden / 2**0.5)) / 2 if model_type == "deberta-v2" else np.tanh(hidden)
        logits = apply_linear("classifier.out_proj" if is_roberta else "classifier", hidden)
        return log_softmax(logits[:, self._label_columns], axis=1)


class SpanScores(NamedTuple):
    """A reader's logits that the answer starts and that it ends at each word, and the sum of both for no answer."""

    starts: np.ndarray
    ends: np.ndarray
    no_answer: float


class ExtractiveReader:
    """A BERT or RoBERTa model that was fine-tuned on SQuAD. `name` is passed to `resolve_model`.

    Raise InputError if the model is missing or unsupported, or has no span prediction layer.
    """

    def __init__(self, name: str) -> None:
        model = resolve_model(name)
        self._encoder = TransformerEncoder(model, 1, lambda states: states[:, 0], _MAX_READER_TOKENS)
        if "qa_outputs.weight" not in self._encoder.tensors or self._encoder.config["model_type"] == "deberta-v2":
            raise InputError(f"{model.name} is not a BERT or RoBERTa model for extractive question answering.")

    def score_spans(self, question: str, words: Sequence[str]) -> SpanScores | None:
        """Return the logits of the context `words` for `question`, or None if they exceed the token limit."""
        tokenize = self._encoder.tokenize
        encoding = tokenize((question, " " + " ".join(words)))
        if len(encoding) >= _MAX_READER_TOKENS:
            return None
        # tokenizers 1.x returns no offsets, but no token spans whitespace.
        special_token_count = len(tokenize(""))
        bounds = np.cumsum([0, *(len(tokenize(" " + word)) - special_token_count for word in words)])
        logits = self._encoder.apply_linear("qa_outputs", self._encoder.compute_states([encoding])[0])
        word_logits = np.maximum.reduceat(logits, bounds[:-1] + len(encoding) - 1 - bounds[-1])
        return SpanScores(word_logits[:, 0], word_logits[:, 1], float(logits[0].sum()))


class TokenIds(NamedTuple):
    """The fields of an `Encoding` that an encoder reads."""

    ids: list[int]
    type_ids: list[int]


class TransformerEncoder:
    """Maps each input to one vector: `pool_states` of its token states or, if that is None, its first token's state."""

    def __init__(
        self, model: ModelReference, threads: int | None, pool_states: Transform | None, max_tokens: int = MAX_TOKENS
    ) -> None:
        self.config = json.loads(model.get_file("config.json").read_bytes())
        if (model_type := self.config.get("model_type")) not in _MODEL_TYPES:
            raise InputError(f"{model.name} has model_type {model_type!r}. Use a BERT, RoBERTa or DeBERTa-v3 model.")
        if (activation := self.config.get("hidden_act", "gelu")) not in ("gelu", "gelu_new"):
            raise InputError(f"{model.name} has hidden_act {activation!r}; only GELU is supported.")
        self.tokenize = load_tokenizer(model.get_file("tokenizer.json"), max_tokens)
        self.tensors = TensorFile(model.get_file("model.safetensors"))
        self.embedding_tables = {
            table: self.tensors.load_tensor(f"embeddings.{table}_embeddings.weight")
            for table in (("word",) if model_type == "deberta-v2" else ("word", "position", "token_type"))
        }
        self._pool_states = pool_states or (lambda states: states[:, 0])
        self.output_dimension = self._pool_states(np.ones((1, 1, self.config["hidden_size"]), np.float32)).shape[1]
        graph = build_encoder_graph(self.config, self.tensors.load_tensor, first_token_only=pool_states is None)
        self._session = EncoderSession(graph, threads)

    def encode(self, inputs: Sequence[EncoderInput]) -> np.ndarray:
        """Return a row for each of `inputs`."""
        encodings = list(map(self.tokenize, inputs))  # `encode_batch` would start its own thread pool
        return self._session.map_batches(
            lambda rows: self._pool_states(self.compute_states([encodings[row] for row in rows])),
            map(len, encodings),
            self.output_dimension,
        )

    def apply_linear(self, layer_name: str, inputs: np.ndarray) -> np.ndarray:
        """Return the output of the model's linear layer `layer_name` for `inputs`."""
        load_tensor = self.tensors.load_tensor
        return inputs @ load_tensor(f"{layer_name}.weight").T + load_tensor(f"{layer_name}.bias")

    def compute_states(self, encodings: Sequence[Encoding | TokenIds]) -> np.ndarray:
        """Return the last layer's states [text, token, hidden] for `encodings`, which have one token count."""
        tables = self.embedding_tables
        embeddings = tables["word"][[encoding.ids for encoding in encodings]]
        positions = np.arange(embeddings.shape[1])
        inputs = {"embeddings": embeddings}
        if self.config["model_type"] == "deberta-v2":
            inputs["relative_positions"] = positions[:, None] - positions + MAX_TOKENS
        else:
            first_position = self.config["pad_token_id"] + 1 if self.config["model_type"] == "roberta" else 0
            embeddings += tables["position"][positions + first_position]
            embeddings += tables["token_type"].take([encoding.type_ids for encoding in encodings], axis=0, mode="clip")
        return self._session.compute_states(inputs)
