"""The upper layers of a backbone, with peft's low-rank adapters."""

import copy
from typing import Any

import torch
from peft import LoraConfig, inject_adapter_in_model
from torch import Tensor, nn

from temporal_sp.scorers.neural.tensors import device


class Upper(nn.Module):
    """LoRA on every linear map: W x + scale · B A x. It shares W with the backbone, which stays as it is."""

    def __init__(self, layers: list[nn.Module], rank: int, scale: float) -> None:
        super().__init__()
        shared = {id(weight): weight for layer in layers for weight in layer.parameters()}
        self.layers = nn.ModuleList(copy.deepcopy(layers, shared))
        for part in self.modules():
            # Dropout of attention weights would rule out the fused kernel.
            if hasattr(part, "query") or hasattr(part, "q_lin"):
                part.get_submodule("dropout").p = 0.0  # type: ignore[assignment]
        targets = [name for name, part in self.named_modules() if isinstance(part, nn.Linear)]
        # Its annotation asks for a whole number, but peft only divides it by the rank.
        alpha: Any = scale * rank
        inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=alpha, target_modules=targets), self)

    def forward(self, lower: Tensor, places: Tensor) -> Tensor:
        """[places, width], from the output of `Backbone.lower` and the pieces' numbers within the window."""
        hidden, rows = lower[None].to(device(), torch.float32), places + 1
        last: Any = self.layers[-1]
        for layer in self.layers[:-1]:
            hidden = layer(hidden)
        if hasattr(last, "feed_forward_chunk"):
            # Two thirds of a layer's work is done piece by piece, and only some pieces are read.
            return last.feed_forward_chunk(last.attention(hidden)[0][:, rows])[0]
        return last(hidden)[0, rows]
