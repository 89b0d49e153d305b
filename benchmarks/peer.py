"""What a user would write with sentence-transformers and transformers, on the same three models.

peer.py match VECTORS.npy ENTRIES.json CLAIM      prints the best entry
peer.py encode ENTRIES.json VECTORS.npy           prints the seconds spent encoding
peer.py entail PAIRS.json                         prints the seconds and the probabilities
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer, util

from dubito.models.hub import fetch
from dubito.settings.models import ModelSettings

MODELS = ModelSettings()


def cross_encoder(name: str) -> CrossEncoder:
    """A transformers classifier, in 32 bits: 16 are slower on a CPU."""
    return CrossEncoder(str(fetch(name)), model_kwargs={"dtype": torch.float32})


def match(vectors: str, entries: str, claim: str) -> object:
    """Semantic search, a reranked top ten, and entailment both ways on the best."""
    texts = json.loads(Path(entries).read_bytes())
    query = SentenceTransformer(str(fetch(MODELS.embedder))).encode(claim, convert_to_tensor=True)
    found = [texts[hit["corpus_id"]] for hit in util.semantic_search(query, torch.from_numpy(np.load(vectors)))[0]]
    best = found[cross_encoder(MODELS.reranker).predict([(claim, text) for text in found]).argmax()]
    cross_encoder(MODELS.entailer).predict([(best, claim), (claim, best)])
    return best


def encode(entries: str, vectors: str) -> object:
    """Embed every entry."""
    model, texts = SentenceTransformer(str(fetch(MODELS.embedder))), json.loads(Path(entries).read_bytes())
    start = time.perf_counter()
    np.save(vectors, model.encode(texts, normalize_embeddings=True))
    return time.perf_counter() - start


def entail(pairs: str) -> object:
    """Classify every pair."""
    model, rows = cross_encoder(MODELS.entailer), json.loads(Path(pairs).read_bytes())
    start = time.perf_counter()
    chances = model.predict(rows, batch_size=8, apply_softmax=True).tolist()
    return time.perf_counter() - start, chances


if __name__ == "__main__":
    print(json.dumps({"match": match, "encode": encode, "entail": entail}[sys.argv[1]](*sys.argv[2:])))
