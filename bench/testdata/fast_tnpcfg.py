"""Prints how many sentences a processor-second FastTNPCFG trains on, at its published size.

Arguments: a checkout of sustcsonglin/TN-PCFG, then one sentence length for each batch of 16.
The time does not depend on which words a sentence has, so they are random. Time in the
system, which maps gigabytes of fresh memory for each step, is not held against it.
"""
import os
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock

import torch

checkout, *lengths = sys.argv[1:]
sys.path.insert(0, checkout)
# The GPU kernels are imported but not used.
sys.modules["parser.triton.fn"] = MagicMock()
from parser.model.TN_PCFG import FastTNPCFG  # noqa: E402

BATCH, WORDS = 16, 10000
torch.set_num_threads(1)
size = SimpleNamespace(NT=9000, T=4500, r_dim=1000, s_dim=512, word_emb_size=200, use_triton=0)
model = FastTNPCFG(size, SimpleNamespace(device="cpu", word_vocab=range(WORDS)))
optimizer = torch.optim.Adam(model.parameters(), lr=0.002, betas=(0.75, 0.999))


def step(length):
    optimizer.zero_grad()
    model.loss({"word": torch.randint(WORDS, (BATCH, length)), "seq_len": torch.full((BATCH,), length)}).backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 3)
    optimizer.step()


step(3)  # warms up
start = os.times().user
for length in lengths:
    step(int(length))
print(BATCH * len(lengths) / (os.times().user - start))
