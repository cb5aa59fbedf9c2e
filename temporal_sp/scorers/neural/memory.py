"""The Global Context Layer of Meng and Rumshisky (2018): a memory that is addressed by the entities of a pair.

Step t has an input x, and a key k = e1 ⊕ e2 with its flip k' = e2 ⊕ e1. Slot i has a key K[i] and content M[i].

    D[i] = min(|k - K[i]|², |k' - K[i]|²), divided by its mean over the slots
    w    = softmax(-β D)                      β = ReLU(linear(x, previous h)) + constant
    h    = controller(x, Σ w[i] M[i])
    v    = (w * shift)^γ, divided by its sum  γ = ReLU(linear(x, h)) + constant, shift = softmax(linear(x, h))
    M[i] += v[i] (h - M[i]);  K[i] += v[i] (k - K[i])

As published, the slots start equal and so stay equal, and softmax(w^β) can favour no slot more than e times over
another: the memory is one running average. Hence distinct first keys, and β and γ where they can sharpen.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

# For unit encodings, D is about 1 for an unrelated slot and 0.5 for one that shares an entity. At this β, one of the
# second kind outweighs 128 of the first.
_LEAST_BETA = 12.0
_LEAST_GAMMA = 2.0


class Memory(NamedTuple):
    """[batch, slots, 2 × units] and [batch, slots, width]."""

    keys: Tensor
    contents: Tensor


class ContextLayer(nn.Module):
    """One direction of the layer. The encodings of the entities should be centred and of unit length.

    Gradients flow through the contents and the addressing weights, but not through the keys.
    """

    def __init__(self, inputs: int, units: int, width: int, slots: int, controller: str) -> None:
        super().__init__()
        self.width = width
        self.first_keys = nn.Parameter(functional.normalize(torch.randn(slots, 2, units), dim=2).flatten(1))
        self.cell = nn.LSTMCell(inputs + width, width) if controller == "lstm" else nn.Linear(inputs + width, width)
        self.beta = nn.Linear(inputs + width, 1)
        self.writing = nn.Linear(inputs + width, 4)
        # It starts by writing beside the slot that it has read, which keeps what is there.
        self.writing.bias.data = torch.tensor([1.0, 0.0, 0.0, 2.0])

    def forward(self, inputs: Tensor, entities: Tensor) -> tuple[Tensor, Memory]:
        """[batch, steps, width] and the final memory, from [batch, steps, inputs] and [batch, steps, 2, units]."""
        batch, slots = len(inputs), len(self.first_keys)
        keys, contents = self.first_keys.detach().repeat(batch, 1, 1), inputs.new_zeros(batch, slots, self.width)
        output = state = inputs.new_zeros(batch, self.width)
        outputs = []
        queries = torch.stack([entities.flatten(2), entities.flip(2).flatten(2)], dim=2).detach()
        for step, both in zip(inputs.unbind(1), queries.unbind(1), strict=True):
            beta = self.beta(torch.cat([step, output], dim=1)).relu() + _LEAST_BETA
            weights = functional.softmax(-beta * _distances(both, keys), dim=1)
            seen = torch.cat([step, (weights[:, None] @ contents)[:, 0]], dim=1)
            if isinstance(self.cell, nn.LSTMCell):
                output, state = self.cell(seen, (output, state))
            else:
                output = self.cell(seen).tanh()
            written = self._write_weights(weights, torch.cat([step, output], dim=1))[:, :, None]
            contents = contents.lerp(output[:, None], written)
            keys.lerp_(both[:, :1], written.detach())
            outputs.append(output)
        return torch.stack(outputs, dim=1), Memory(keys, contents)

    def _write_weights(self, weights: Tensor, seen: Tensor) -> Tensor:
        gamma, shift = self.writing(seen).split([1, 3], dim=1)
        around = torch.stack([weights.roll(offset, dims=1) for offset in (-1, 0, 1)], dim=1)
        shifted = (functional.softmax(shift, dim=1)[:, None] @ around)[:, 0]
        return functional.softmax((gamma.relu() + _LEAST_GAMMA) * (shifted + 1e-12).log(), dim=1)


def _distances(both: Tensor, keys: Tensor) -> Tensor:
    """[batch, slots]: D, from a key and its flip [batch, 2, size], which have the same length."""
    closest = (both @ keys.mT).amax(dim=1)
    squared = both[:, :1].square().sum(dim=2) + torch.linalg.vector_norm(keys, dim=2).square() - 2 * closest
    return squared / (squared.mean(dim=1, keepdim=True) + 1e-6)


class BothWays(nn.Module):
    """The mean of a forward and a backward layer, with the backward outputs turned round to meet their own steps."""

    def __init__(self, inputs: int, units: int, width: int, slots: int, controller: str) -> None:
        super().__init__()
        self.onward = ContextLayer(inputs, units, width, slots, controller)
        self.back = ContextLayer(inputs, units, width, slots, controller)

    def forward(self, inputs: Tensor, entities: Tensor) -> Tensor:
        return (self.onward(inputs, entities)[0] + self.back(inputs.flip(1), entities.flip(1))[0].flip(1)) / 2
