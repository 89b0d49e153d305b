"""DeBERTa's attention (He et al. 2021), arranged for export.

The stock layer projects all 512 relative positions on every call and copies them for each row of the batch.
Here they are projected once, and a call reads only the distances that its length can have.
"""

from typing import Any

import torch

from dubito.models.reference import MAX_TOKENS


def _by_distance(vectors: torch.Tensor, table: torch.Tensor) -> torch.Tensor:
    """Scores [i, j] of vector i against the table's row for the distance i - j."""
    batch, heads, length, _ = vectors.shape
    near = table[:, MAX_TOKENS - length : MAX_TOKENS + length]
    flat = (vectors @ near.transpose(1, 2)).flatten(2)
    # Reading the rows back one place shorter shifts each by one, which lines distances up with columns.
    skewed = flat[:, :, length - 1 : -1].reshape(batch, heads, length, 2 * length - 1)
    return skewed[..., :length]


class _Attention(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, stock: Any, positions: torch.Tensor, buckets: torch.Tensor) -> None:
        super().__init__()
        self.query, self.key, self.value = stock.query_proj, stock.key_proj, stock.value_proj
        self.heads, self.size = stock.num_attention_heads, stock.attention_head_size
        span = stock.pos_ebd_size
        for name, project, rows in (("keys", self.key, span + buckets), ("queries", self.query, span - buckets)):
            self.register_buffer(name, self._split(project(positions[rows.clamp(0, 2 * span - 1)])[None])[0].clone())

    def _split(self, states: torch.Tensor) -> torch.Tensor:
        return states.reshape(states.shape[0], -1, self.heads, self.size).transpose(1, 2)

    def forward(self, states: torch.Tensor, *_: Any, **__: Any) -> tuple[torch.Tensor, None]:
        query, key, value = (self._split(project(states)) for project in (self.query, self.key, self.value))
        scores = query @ key.transpose(2, 3) + _by_distance(query, self.keys)
        scores = scores + _by_distance(key, self.queries).transpose(2, 3)
        mixed = (scores * (3 * self.size) ** -0.5).softmax(-1) @ value
        return mixed.transpose(1, 2).flatten(2), None


def streamline(model: Any) -> None:
    """Swap in the lean attention if `model` is a DeBERTa v3. Its inputs must have no padding."""
    config = model.config
    if not (getattr(config, "share_att_key", False) and set(config.pos_att_type) == {"c2p", "p2c"}):
        return
    from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

    encoder = model.base_model.encoder
    distances = torch.arange(MAX_TOKENS - 1, -MAX_TOKENS - 1, -1)
    buckets = make_log_bucket_position(distances, encoder.position_buckets, encoder.max_relative_positions).long()
    with torch.no_grad():
        for layer in encoder.layer:
            layer.attention.self = _Attention(layer.attention.self, encoder.get_rel_embedding(), buckets)
