"""A quick, seeded run of the fuzzer's target."""

import random

from tests.server.fuzzing import SEEDS, Target, encodings, mutate


def test_any_frame_gets_a_result_and_meets_no_fault(caplog):
    dice, target = random.Random(7), Target()
    for seed in SEEDS * 40:
        frame = bytearray(dice.choice(encodings(mutate(seed, dice) if dice.random() < 0.9 else seed)))
        if dice.random() < 0.2:
            frame[dice.randrange(len(frame))] = dice.randrange(256)
        target(bytes(frame))
    assert not caplog.text
