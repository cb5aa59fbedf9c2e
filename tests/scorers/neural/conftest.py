import numpy as np
import pytest

import temporal_sp as tsp
from temporal_sp.language.annotator import Annotator

NEEDS_EXTRA = "needs the extra: pip install '.[neural]'"


@pytest.fixture(scope="session")
def stories():
    """The four shortest documents of the sample, parsed."""
    documents = sorted(tsp.corpus("sample:train"), key=lambda document: len(document.text))[:4]
    return [Annotator(find=False)(document) for document in documents]


@pytest.fixture(scope="session")
def vocabulary(stories):
    return sorted({word for parsed in stories for word in parsed.words.lowers})


@pytest.fixture(scope="session")
def glove(tmp_path_factory, vocabulary):
    path = tmp_path_factory.mktemp("glove") / "vectors.txt"
    table = np.random.default_rng(0).normal(size=(len(vocabulary), 16)).round(3)
    path.write_text("".join(f"{word} {' '.join(map(str, row))}\n" for word, row in zip(vocabulary, table, strict=True)))
    return path


@pytest.fixture(scope="session")
def make_encoder(tmp_path_factory, vocabulary):
    """Writes a tiny encoder with random weights to a folder."""
    torch = pytest.importorskip("torch", reason=NEEDS_EXTRA)
    transformers = pytest.importorskip("transformers", reason=NEEDS_EXTRA)
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##s", "##ing", *vocabulary]

    def make(family="bert", seed=0):
        sizes = {"hidden_size": 32, "num_hidden_layers": 4, "num_attention_heads": 2, "max_position_embeddings": 68}
        sizes |= {"intermediate_size": 64, "hidden_dim": 64, "vocab_size": len(pieces), "initializer_range": 0.1}
        folder = tmp_path_factory.mktemp(family)
        torch.manual_seed(seed)
        transformers.AutoModel.from_config(transformers.AutoConfig.for_model(family, **sizes)).save_pretrained(folder)
        transformers.BertTokenizer(vocab={piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder)
        return str(folder)

    return make


@pytest.fixture(scope="session")
def encoder(make_encoder):
    return make_encoder()
