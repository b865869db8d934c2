import itertools

import numpy as np
import pytest
import torch

from lakatos.errors import InputError
from lakatos.learning import storage
from lakatos.learning.batches import Batch, epoch, padded
from lakatos.learning.devices import use_threads
from lakatos.learning.sampling import beam_search, sample
from lakatos.learning.training import Trainer, token_losses
from lakatos.learning.transformer import Shape, Transformer

END, EQUALS = 0, 5
WORDS = [list(word) for size in (1, 2, 3) for word in itertools.product(range(1, 5), repeat=size)]
REVERSALS = [[*word, EQUALS, *word[::-1], END] for word in WORDS]
GIVEN = [len(word) + 1 for word in WORDS]
SHAPE = Shape(vocabulary=6, context=40, width=32, layers=2, heads=2)
use_threads(1)


def epochs(seed):
    random = np.random.default_rng(seed)
    while True:
        yield from epoch(REVERSALS, 700, random, GIVEN)


def trained(steps, seed=0):
    trainer = Trainer(Transformer(SHAPE, seed), seed, rate=1e-2)
    trainer.run(epochs(seed), steps=steps)
    return trainer


@pytest.fixture(scope="module")
def reverser():
    return trained(200).model


def test_answers_are_learned_and_sampled_after_prompts_of_unequal_length(reverser):
    answers = sample(reverser, [[*word, EQUALS] for word in WORDS], 9, end=END, temperature=0)
    assert answers == [[*word[::-1], END] for word in WORDS]


def test_only_counted_tokens_have_a_loss(reverser):
    batch = padded(REVERSALS, GIVEN)
    assert ((token_losses(reverser, batch) > 0) <= batch.counted).all()
    assert token_losses(reverser, Batch(batch.tokens)).sum() > 10 * token_losses(reverser, batch).sum()


def test_the_cache_gives_the_logits_of_a_whole_pass(reverser):
    tokens = torch.randint(6, (3, 40), generator=torch.Generator().manual_seed(0)).to(reverser.device)
    with torch.no_grad():
        whole, decoding = reverser(tokens), reverser.decoding(40)
        decoding.read(tokens[:, :4])
        rows = torch.tensor([2, 0, 2], device=reverser.device)
        decoding.keep(rows)
        for place in range(4, 40):
            assert torch.allclose(decoding.read(tokens[rows, place : place + 1]), whole[rows, place], atol=1e-3)


def test_masks_are_obeyed_and_a_row_with_no_token_ends():
    def rising(step):
        return np.arange(6) > step.written[:, -1:]

    model = Transformer(SHAPE)
    written = sample(model, [[0]] * 400, 12, allowed=rising, seed=1)
    assert all(row == sorted(set(row)) and row[-1] == 5 for row in written)
    assert len({tuple(row) for row in written}) == 16
    assert written == sample(model, [[0]] * 400, 12, allowed=rising, seed=1)
    assert written != sample(model, [[0]] * 400, 12, allowed=rising, seed=2)


def test_a_barred_token_is_not_drawn_however_the_running_totals_are_rounded(monkeypatch):
    exact = torch.Tensor.cumsum
    monkeypatch.setattr(torch.Tensor, "cumsum", lambda values, axis: exact(values + 0.01, axis))
    written = sample(Transformer(SHAPE), [[0]] * 400, 3, allowed=lambda step: np.tile([False, True], (400, 3)))
    assert {token for row in written for token in row} == {1, 3, 5}


def test_beam_search_ranks_by_probability(reverser):
    prompt = [1, 2, 3, EQUALS]
    found = beam_search(reverser, prompt, 9, 4, end=END)
    assert found[0][0] == [3, 2, 1, END] and len({tuple(tokens) for tokens, _ in found}) == 4
    losses = token_losses(reverser, padded([prompt + tokens for tokens, _ in found], [4] * 4)).sum(1)
    assert [-score for _, score in found] == pytest.approx(sorted(losses), abs=0.3)


def test_a_saved_run_goes_on_as_if_it_had_not_stopped(tmp_path):
    first = trained(5)
    storage.save(trained(5), tmp_path / "model.safetensors", {"task": "reversal"})
    second, notes = storage.load(tmp_path / "model.safetensors")
    for trainer in (first, second):
        assert trainer.run(epochs(1), steps=5).steps == 10
    assert notes == {"task": "reversal"}
    assert all(torch.allclose(a, b) for a, b in zip(first.model.parameters(), second.model.parameters()))
    assert not torch.equal(trained(5, seed=1).model.tokens.weight, trained(5).model.tokens.weight)


def test_damaged_and_newer_files_are_refused(tmp_path, monkeypatch):
    path = tmp_path / "model.safetensors"
    storage.save(trained(1), path)
    monkeypatch.setattr(storage, "FORMAT", 0)
    with pytest.raises(InputError, match="format 1"):
        storage.load(path)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match="damaged"):
        storage.load(path)
