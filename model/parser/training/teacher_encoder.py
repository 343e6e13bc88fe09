"""The teacher's pretrained encoder. It is frozen, so that training is feasible on a CPU."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from .data import Corpus, build_padded_batches, get_words_per_batch

MAX_SUBWORDS = 4
LAYER_FRACTION = 2 / 3  # the fraction of the layers that is used: the middle layers encode syntax best
EMBEDDING_NORM = 3


class TeacherEncoder(nn.Module):
    """The lower layers of the BERT-like model `name`, with the subword ids of each of `normalized_forms`."""

    def __init__(self, name: str, normalized_forms: list[str]) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModel.from_pretrained(name, dtype=torch.float32, add_pooling_layer=False).eval()
        del self.model.encoder.layer[round(LAYER_FRACTION * len(self.model.encoder.layer)) :]
        self.subword_ids = nn.Buffer(self._tokenize_words(normalized_forms))
        self.width = 2 * self.model.config.hidden_size

    @torch.no_grad()
    def forward(self, batch: Corpus) -> Tensor:
        """Return, for each word of `batch`, the mean of its first and last subword states in two layers."""
        subword_ids = self.subword_ids[batch["type_ids"]].masked_fill(~batch["word_mask"][..., None], -1)
        subword_mask = subword_ids >= 0
        positions = subword_mask.flatten(1).cumsum(1).view_as(subword_ids)
        lengths = positions[:, -1, -1:]
        inputs = subword_ids.new_full((len(subword_ids), int(lengths.max()) + 2), self.tokenizer.pad_token_id)
        inputs.scatter_(1, (positions * subword_mask).flatten(1), subword_ids.flatten(1))
        inputs[:, 0] = self.tokenizer.cls_token_id
        inputs.scatter_(1, lengths + 1, self.tokenizer.sep_token_id)
        mask = torch.arange(inputs.shape[1], device=inputs.device) <= lengths + 1
        layers = self.model(input_ids=inputs, attention_mask=mask, output_hidden_states=True).hidden_states
        states = torch.cat([layers[len(layers) * 3 // 5], layers[-1]], -1)
        rows = torch.arange(len(states), device=states.device)[:, None]
        return (states[rows, positions[..., 0]] + states[rows, positions[..., -1]]) / 2

    def add_context(self, corpus: Corpus) -> Corpus:
        """Return `corpus` with a `context` column of contextual embeddings."""
        type_ids = corpus["type_ids"]
        context = torch.zeros(len(type_ids), self.width, dtype=torch.float16, device=type_ids.device)
        for rows in build_padded_batches(corpus, get_words_per_batch(type_ids)):
            context[rows[rows >= 0]] = self({"type_ids": type_ids[rows], "word_mask": rows >= 0})[rows >= 0].half()
        return corpus | {"context": context}

    @torch.no_grad()
    def embed_words(self, words: list[str]) -> Tensor:
        """Return a static embedding for each of `words`, from the input embeddings of its subwords."""
        subword_ids = self._tokenize_words(words).to(self.subword_ids.device)
        vectors = (self.model.get_input_embeddings()(subword_ids.clamp(min=0)) * (subword_ids >= 0)[..., None]).sum(1)
        vectors = functional.normalize(vectors)
        return EMBEDDING_NORM * functional.normalize(vectors - vectors.mean(0))

    def _tokenize_words(self, words: list[str]) -> Tensor:
        """Return the ids of the leading subwords and the last subword of each of `words`, padded with -1."""
        ascii_quotes = str.maketrans("“”‘", '""\'')
        spellings = ["not" if word.lower() == "n't" else word.translate(ascii_quotes)[:100] for word in words]
        encoded = self.tokenizer([" " + word for word in spellings], add_special_tokens=False)["input_ids"]
        truncated = [ids[:-1][: MAX_SUBWORDS - 1] + ids[-1:] or [self.tokenizer.unk_token_id] for ids in encoded]
        return torch.tensor([ids + [-1] * (MAX_SUBWORDS - len(ids)) for ids in truncated])
