"""Build the shipped `default` model, in stages that each go on from where they were stopped."""

import logging
from pathlib import Path

import torch

from experiments.compact_data import SHARES, training_sets
from experiments.parses import CACHE
from temporal_sp.training.compact.fitting import CompactSettings, fit_network
from temporal_sp.training.compact.network import Network
from temporal_sp.training.compact.pretrained import pretrained_bert
from temporal_sp.training.compact.targets import has_own_head, lessons_of

SETTINGS = CompactSettings(shares=SHARES, checkpoint=str(CACHE / "default.checkpoint"))
torch.set_num_threads(1)
logging.basicConfig(format="%(asctime)s %(message)s")
logging.getLogger("temporal_sp.training.compact").setLevel(logging.INFO)
logging.getLogger("temporal_sp.language").setLevel(logging.ERROR)
sets = training_sets()
bert, vocabulary = pretrained_bert(SETTINGS.encoder, SETTINGS.layers)
torch.manual_seed(0)
network = Network(bert, {part.head: part.scheme for part in sets if has_own_head(part.scheme)}, vocabulary.unknown)
lessons = lessons_of(sets, vocabulary)
import numpy as np
D=[l.dates for l in lessons if l.dates is not None]; D=np.concatenate(D); print('dates: none',D[:,-1].sum(),'timed',D[:,:-1].any(1).sum(),'untaught',(~D.any(1)).sum(),flush=True)
fit_network(network, lessons, lessons_of(sets, vocabulary, dev=True), SETTINGS, 0)
