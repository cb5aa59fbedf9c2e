"""A pretrained transformer, and the output of its lower layers, which no training changes."""

import hashlib
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from huggingface_hub import try_to_load_from_cache
from torch import Tensor

from temporal_sp.runtime.arrays import Ints
from temporal_sp.runtime.errors import InputError, UnavailableError
from temporal_sp.runtime.files import write_atomically
from temporal_sp.scorers.neural.tensors import device

DEFAULT_ENCODER = "FacebookAI/roberta-base"
_PROBE = "The pump failed before the cellar flooded."


class Backbone:
    """An encoder of the BERT family. Nothing in it is ever trained.

    If `store` is set to a folder, the lower layers' outputs are kept there.
    """

    def __init__(self, name: str) -> None:
        self.tokenizer, model = pretrained(name)
        self.store: Path | None = None
        self.width: int = model.config.hidden_size
        self.capacity: int = model.config.max_position_embeddings - 4
        try:
            self._embeddings = model.embeddings
            self.layers = list((model.encoder if hasattr(model, "encoder") else model.transformer).layer)
            self._ends = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
            probe = self._framed(np.array(self.tokenizer(_PROBE, add_special_tokens=False)["input_ids"])[:8])
            with torch.no_grad():
                whole = model(input_ids=probe).last_hidden_state
                if not torch.allclose(self._states(probe, len(self.layers))[-1], whole, atol=1e-3):
                    raise ValueError("its layers give another result when run one by one")
        except (AttributeError, TypeError, ValueError, RuntimeError) as error:
            raise InputError(
                f"{name}: an encoder of type {model.config.model_type} cannot be adapted here; "
                "choose one of the BERT, RoBERTa, XLM-R or DistilBERT families"
            ) from error
        weights = (tensor.detach().cpu().numpy().ravel()[:64].tobytes() for tensor in self.layers[0].parameters())
        self.fingerprint = hashlib.sha256(b"".join(weights)).hexdigest()[:16]

    def _framed(self, pieces: Ints) -> Tensor:
        return torch.tensor([[self._ends[0], *pieces.tolist(), self._ends[1]]], device=device())

    def _states(self, ids: Tensor, depth: int) -> list[Tensor]:
        """The embeddings, then the output of each of the first `depth` layers."""
        with torch.no_grad():
            return list(
                accumulate(self.layers[:depth], lambda hidden, layer: layer(hidden), initial=self._embeddings(ids))
            )

    def lower(self, pieces: Ints, depths: Sequence[int]) -> list[Tensor]:
        """A window after each number of layers: [pieces + 2, width], in the half precision that training keeps."""
        ids = self._framed(pieces)
        key = hashlib.sha256(ids.cpu().numpy().tobytes()).hexdigest()[:24]
        paths = [self.store / self.fingerprint / str(depth) / f"{key}.npy" for depth in depths] if self.store else []
        if paths and all(path.exists() for path in paths):
            return [torch.from_numpy(np.load(path)) for path in paths]
        states = self._states(ids, max(depths))
        wanted = [states[depth][0].half().cpu() for depth in depths]
        for path, hidden in zip(paths, wanted, strict=False):
            np.save(buffer := io.BytesIO(), hidden.numpy())
            write_atomically(path, buffer.getvalue())
        return wanted


def location(name: str) -> str:
    """A folder is recorded in full, so that the model works from any directory."""
    return str(Path(name).resolve() if Path(name).is_dir() else name)


@cache
def load_backbone(name: str) -> Backbone:
    """By Hugging Face name or folder, once in a process."""
    return Backbone(name)


def trained_backbone(name: str, fingerprint: str) -> Backbone:
    """The one that a saved model was trained on."""
    if (backbone := load_backbone(name)).fingerprint != fingerprint:
        raise UnavailableError(
            f"{name}: its weights are not those that this model was trained on; "
            "restore that version of the encoder, or train the model again"
        )
    return backbone


@contextmanager
def _quiet() -> Iterator[None]:
    """Loading would draw a progress bar and list the language-model head that we leave out."""
    logs = transformers.utils.logging
    level, bars = logs.get_verbosity(), logs.is_progress_bar_enabled()
    logs.set_verbosity_error()
    logs.disable_progress_bar()
    try:
        yield
    finally:
        logs.set_verbosity(level)
        if bars:
            logs.enable_progress_bar()


def _cached(name: str) -> Path | None:
    """The folder of a Hugging Face name in the cache."""
    with suppress(ValueError):
        if not Path(name).is_dir() and isinstance(file := try_to_load_from_cache(name, "config.json"), str):
            return Path(file).parent
    return None


def revision(name: str) -> str | None:
    """The commit of an encoder that has been loaded by its Hugging Face name."""
    return folder.name if (folder := _cached(name)) else None


def pretrained(name: str) -> tuple[Any, Any]:
    """The cached folder first: given a name, transformers may call the Hub even when it is told to stay local."""
    for place in filter(None, (_cached(name), name)):
        try:
            with _quiet():
                model = transformers.AutoModel.from_pretrained(place, dtype=torch.float32, trust_remote_code=False)
                tokenizer = transformers.AutoTokenizer.from_pretrained(place, trust_remote_code=False)
            if len(tokenizer) <= len(tokenizer.all_special_ids):
                raise ValueError("it has no tokenizer files")
            return tokenizer, model.eval().requires_grad_(False).to(device())
        # The hub, the file readers and the model classes share no base error.
        except Exception as error:
            failure = error
    cause = next(iter(str(failure).splitlines()), type(failure).__name__)
    raise UnavailableError(
        f"{name}: this encoder could not be loaded ({cause}). It must be a Hugging Face model that is cached or can be "
        "downloaded, or a folder written by `save_pretrained` that holds a model and its tokenizer"
    ) from failure
