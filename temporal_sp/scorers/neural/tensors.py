"""What every network here needs of PyTorch: a device, a seed, and weights as plain arrays."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn


@cache
def device() -> torch.device:
    """The GPU if there is one. An empty `CUDA_VISIBLE_DEVICES` keeps the work on the CPU."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def tensor(array: Any) -> Tensor:
    return torch.as_tensor(np.ascontiguousarray(array), device=device())


@contextmanager
def seeded(seed: int) -> Iterator[np.random.Generator]:
    """Seed PyTorch inside the block, and leave the caller's random state as it was."""
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        yield np.random.default_rng(seed)


@contextmanager
def predicting() -> Iterator[None]:
    """No gradients, and one thread: a sum's last bits depend on how it is shared out, and workers have one each."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.no_grad():
            yield
    finally:
        torch.set_num_threads(threads)


def trained_weights(network: nn.Module) -> dict[str, nn.Parameter]:
    """By the names that they have in model files, which do not follow peft's."""
    return {
        name.replace(".lora_A.default.", ".down.").replace(".lora_B.default.", ".up."): weight
        for name, weight in network.named_parameters()
        if weight.requires_grad
    }


def export_weights(network: nn.Module, prefix: str) -> dict[str, np.ndarray]:
    """The weights that training sets, in half precision."""
    return {prefix + name: weight.detach().half().cpu().numpy() for name, weight in trained_weights(network).items()}


def import_weights(network: nn.Module, arrays: Mapping[str, np.ndarray], prefix: str) -> None:
    """Fill the network from `export_weights` and make it ready to predict."""
    for name, weight in trained_weights(network).items():
        if arrays[prefix + name].shape != weight.shape:
            raise ValueError(f"the array {prefix + name} does not have the shape {tuple(weight.shape)}")
        weight.data = torch.tensor(arrays[prefix + name], dtype=torch.float32)
    network.to(device()).eval()
