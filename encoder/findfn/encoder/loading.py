"""Choose the embedder for a model folder."""

from findfn.encoder.embedder import Embedder
from findfn.encoder.encoder import Encoder
from findfn.encoder.folder import ModelFolder
from findfn.encoder.reranker import Reranker


def load_embedder(folder: ModelFolder) -> Embedder:
    if folder.architecture == "conn":
        return Encoder(folder)
    if folder.architecture == "reranker":
        return Reranker(folder)
    # Imported here to keep the parsers out of start-up.
    from findfn.encoder.published import PublishedModel

    return PublishedModel(folder)
