"""A pretrained transformer, cut into frozen lower layers and upper layers that take low-rank adapters."""

import copy
import hashlib
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor, nn
from torch.nn import functional

from temporal_sp.runtime.arrays import Ints
from temporal_sp.runtime.errors import InputError, UnavailableError
from temporal_sp.runtime.files import write_atomically
from temporal_sp.scorers.neural.tensors import device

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
        for layer in self.layers:
            for parent, child, linear in _children(layer, nn.Linear):
                setattr(parent, child, _Frozen(linear))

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


@cache
def load_backbone(name: str) -> Backbone:
    """By Hugging Face name or folder, once in a process."""
    return Backbone(name)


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


def pretrained(name: str) -> tuple[Any, Any]:
    """The cached copy if there is one, so that only the first use needs the network."""
    for local in (True, False):
        try:
            with _quiet():
                options: dict[str, Any] = {"local_files_only": local, "trust_remote_code": False}
                # Where peft is installed, the search for an adapter's file has to be told on its own to stay local.
                peft: dict[str, Any] = {"adapter_kwargs": {"local_files_only": local}}
                model = transformers.AutoModel.from_pretrained(name, dtype=torch.float32, **options, **peft)
                tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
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


class Upper(nn.Module):
    """Layers of a backbone with LoRA on every linear map: W x + scale · B A x. It shares W with the backbone."""

    def __init__(self, layers: list[nn.Module], rank: int, scale: float) -> None:
        super().__init__()
        shared = {id(part): part for layer in layers for part in layer.modules() if isinstance(part, _Frozen)}
        self.layers = nn.ModuleList(copy.deepcopy(layers, shared))
        for parent, child, frozen in _children(self.layers, _Frozen):
            setattr(parent, child, _Adapted(frozen, rank, scale))
        # Dropout of attention weights would rule out the fused kernel.
        for parent, _, dropout in _children(self.layers, nn.Dropout):
            if hasattr(parent, "query") or hasattr(parent, "q_lin"):
                dropout.p = 0.0

    def forward(self, lower: Tensor, places: Tensor) -> Tensor:
        """[places, width], from the output of `Backbone.lower` and the pieces' numbers within the window."""
        hidden, rows = lower[None].to(device(), torch.float32), places + 1
        last: Any = self.layers[-1]
        for layer in self.layers[:-1]:
            hidden = layer(hidden)
        if hasattr(last, "feed_forward_chunk"):
            # Two thirds of a layer's work is done piece by piece, and only the nodes' pieces are read.
            return last.feed_forward_chunk(last.attention(hidden)[0][:, rows])[0]
        return last(hidden)[0, rows]


def _children(root: nn.Module, kind: type) -> list[tuple[nn.Module, str, Any]]:
    found = ((parent, name, child) for parent in root.modules() for name, child in parent.named_children())
    return [entry for entry in found if isinstance(entry[2], kind)]


class _Frozen(nn.Module):
    """A linear map that is not trained. On a CPU it goes through oneDNN, a third faster than the default on AMD's."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.shape = linear.out_features, linear.in_features
        self.fast = linear.weight.device.type == "cpu" and torch.backends.mkldnn.is_available()
        self.weight = linear.weight.data.to_mkldnn() if self.fast else linear.weight.data
        self.bias = 0.0 if linear.bias is None else linear.bias.data
        self.transposed: Tensor | None = None

    def forward(self, inputs: Tensor) -> Tensor:
        product = _Product.apply(inputs, self) if self.fast else functional.linear(inputs, self.weight)
        return product + self.bias


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, frozen: _Frozen) -> Tensor:
        ctx.frozen = frozen
        return functional.linear(inputs.to_mkldnn(), frozen.weight).to_dense()

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        frozen = ctx.frozen
        if frozen.transposed is None:
            frozen.transposed = frozen.weight.to_dense().T.contiguous().to_mkldnn()
        return functional.linear(gradients[0].to_mkldnn(), frozen.transposed).to_dense(), None


class _Adapted(nn.Module):
    def __init__(self, frozen: _Frozen, rank: int, scale: float) -> None:
        super().__init__()
        self.frozen, self.scale = frozen, scale
        self.down, self.up = nn.Linear(frozen.shape[1], rank, bias=False), nn.Linear(rank, frozen.shape[0], bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.frozen(inputs) + self.up(self.down(inputs) * self.scale)
