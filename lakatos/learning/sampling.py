"""Batched, cached sampling and beam search, with a mask of the tokens that are allowed at each step."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from lakatos.learning.batches import Tokens, padded
from lakatos.learning.devices import mixed_precision
from lakatos.learning.transformer import Decoding, LanguageModel

# Finished rows leave the cache once they are this share of it, for dropping any copies all the others.
IDLE_SHARE = 0.25


class Step(NamedTuple):
    """The sequences that are still being written."""

    written: NDArray[np.int64]  # [live, length so far], with the prompts
    rows: NDArray[np.intp]  # the index of each one's prompt
    parents: NDArray[np.intp]  # each one's index in the step before; in the first step, `rows`


# Returns a mask [live, vocabulary]. A sequence with no allowed token ends there.
Allowed = Callable[[Step], NDArray[np.bool_]]


def _masked(logits: Tensor, mask: NDArray[np.bool_] | None) -> Tensor:
    logits = logits.float()
    return logits if mask is None else logits.masked_fill(~torch.as_tensor(mask, device=logits.device), -math.inf)


def _drawn(logits: Tensor, temperature: float, random: np.random.Generator) -> NDArray[np.int64]:
    if temperature == 0:
        return logits.argmax(1).cpu().numpy()
    # One uniform number a row, where torch.multinomial draws one for every token.
    chances = (logits / temperature).softmax(1)
    # A GPU adds in parallel, so rounding can make a running total rise at a token that has no chance.
    totals = chances.cumsum(1) * (chances > 0)
    shares = torch.as_tensor(1 - random.random((len(logits), 1), np.float32), device=logits.device)
    return (totals >= shares * totals.amax(1, keepdim=True)).byte().argmax(1).cpu().numpy()


def _begun(model: LanguageModel, decoding: Decoding, beginnings: NDArray[np.int64]) -> Tensor:
    """Many rows often have one prompt, which is then read once."""
    distinct, places = np.unique(beginnings, axis=0, return_inverse=True)
    logits = decoding.read(torch.as_tensor(distinct, device=model.device))
    decoding.keep(rows := torch.as_tensor(places.ravel(), device=model.device))
    return logits[rows]


@torch.no_grad()
def sample(
    model: LanguageModel,
    prompts: Sequence[Tokens] | NDArray[np.int64],
    length: int,
    *,
    end: int | None = None,
    temperature: float = 1.0,
    allowed: Allowed | None = None,
    seed: int = 0,
    deadline: float = math.inf,
) -> list[list[int]]:
    """What the model writes after each prompt: up to and with `end`, and at most `length` tokens with the prompt.

    The prompts are one batch, and none is empty. They may differ in length: a mask is ignored inside a prompt.
    Temperature 0 takes the likeliest token. At `deadline`, by time.monotonic, the sequences end where they are.
    """
    if not len(prompts):
        return []
    model.eval()
    random, length = np.random.default_rng(seed), min(length, model.context + 1)
    given = np.array([len(prompt) for prompt in prompts])
    written = np.zeros((len(given), max(length, given.max())), np.int64)
    written[:, : given.max()] = padded(list(prompts)).tokens
    ends, read = given.copy(), 0
    cached = rows = parents = np.arange(len(given))
    decoding = model.decoding(length)
    with mixed_precision(model.device):
        for place in range(given.min(), length):
            if not len(rows) or time.monotonic() > deadline:
                break
            if len(rows) < (1 - IDLE_SHARE) * len(cached):
                decoding.keep(torch.as_tensor(np.searchsorted(cached, rows), device=model.device))
                cached = rows
            unread = written[cached, read:place]
            logits = (
                decoding.read(torch.as_tensor(unread, device=model.device)) if read else _begun(model, decoding, unread)
            )
            if len(rows) < len(cached):
                logits = logits[torch.as_tensor(np.searchsorted(cached, rows), device=model.device)]
            read, prompted = place, given[rows] > place
            mask = allowed(Step(written[rows, :place], rows, parents)) if allowed else None
            tokens = _drawn(_masked(logits, mask), temperature, random)
            writing = ~prompted if mask is None else ~prompted & mask.any(1)
            written[rows[writing], place], ends[rows[writing]] = tokens[writing], place + 1
            parents = np.flatnonzero(prompted | (writing & (tokens != end)))
            rows = rows[parents]
    return [written[row, given[row] : ends[row]].tolist() for row in range(len(given))]


@torch.no_grad()
def beam_search(
    model: LanguageModel, prompt: Tokens, length: int, width: int, *, end: int, allowed: Allowed | None = None
) -> list[tuple[list[int], float]]:
    """The `width` likeliest continuations found that reach `end`, best first, with their log-probabilities."""
    model.eval()
    length = min(length, model.context + 1)
    decoding = model.decoding(length)
    written, parents, scores = np.array([prompt], np.int64), np.zeros(1, np.intp), np.zeros(1, np.float32)
    finished: list[tuple[list[int], float]] = []
    read = 0
    with mixed_precision(model.device):
        for place in range(len(prompt), length):
            logits, read = decoding.read(torch.as_tensor(written[:, read:], device=model.device)), place
            mask = allowed(Step(written, np.zeros_like(parents), parents)) if allowed else None
            totals = _masked(logits.float().log_softmax(1), mask).cpu() + torch.as_tensor(scores)[:, None]
            best, places = (part.numpy() for part in totals.flatten().topk(min(2 * width, totals.numel())))
            parents, tokens = np.divmod(places, totals.shape[1])
            written = np.column_stack([written[parents], tokens])
            for index in np.flatnonzero((tokens == end) & (best > -math.inf)):
                finished.append((written[index, len(prompt) :].tolist(), float(best[index])))
            finished = sorted(finished, key=lambda found: -found[1])[:width]
            # A score only falls, so a sequence below the last finished one cannot catch up.
            floor = finished[-1][1] if len(finished) == width else -math.inf
            live = np.flatnonzero((tokens != end) & (best > floor))[:width]
            if not len(live):
                break
            written, parents, scores = written[live], parents[live], best[live]
            decoding.keep(torch.as_tensor(parents, device=model.device))
    return finished
