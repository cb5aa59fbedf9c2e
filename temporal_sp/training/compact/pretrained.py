"""The pretrained encoder that a compact scorer starts from."""

from typing import Any

from temporal_sp.runtime.errors import InputError
from temporal_sp.scorers.compact.pieces import WINDOW, Vocabulary
from temporal_sp.scorers.neural.backbone import pretrained, revision


def pretrained_bert(name: str, layers: int) -> tuple[Any, Vocabulary]:
    """Its lowest layers. Those above are tuned to what it was pretrained for, and cost as much to run."""
    tokenizer, model = pretrained(name)
    config = model.config
    if config.model_type != "bert" or config.hidden_act != "gelu" or config.max_position_embeddings < WINDOW + 2:
        raise InputError(f"{name}: the method compact needs a BERT, such as MiniLM, that reads {WINDOW + 2} pieces")
    config.num_hidden_layers = min(layers, config.num_hidden_layers)
    config.attention_probs_dropout_prob = 0.0
    bert = blank_bert(config.to_dict() | {"base_model_name": name, "base_revision": revision(name)})
    bert.load_state_dict({key: model.state_dict()[key] for key in bert.state_dict()})
    return bert, Vocabulary(tokenizer.backend_tokenizer.to_str())


def blank_bert(config: dict[str, Any]) -> Any:
    from transformers import BertConfig, BertModel

    return BertModel(BertConfig.from_dict(config), add_pooling_layer=False)
