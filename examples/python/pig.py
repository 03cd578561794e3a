"""Pig, for five turns. R rolls a die and adds it to the pot, B banks the pot, and a 1 loses it."""

import json
import sys

TURNS = 5


def dice(seed):
    """Written out, since Python's own generator may change between versions."""
    state = seed
    while True:
        state = (state * 1664525 + 1013904223) % 2**32
        yield 1 + (state >> 16) % 6


def replay(seed, log):
    die = dice(seed)
    banked = pot = turns = 0
    for number, move in enumerate(log, 1):
        if turns == TURNS:
            return {"error": f"Move {number} comes after the last turn."}
        if move not in "RB":
            return {"error": f"Move {number} is neither R nor B."}
        if move == "B":
            banked, pot, turns = banked + pot, 0, turns + 1
        elif (roll := next(die)) == 1:
            pot, turns = 0, turns + 1
        else:
            pot += roll
    return {"score": banked, "result": {"turns": turns}}


for line in sys.stdin.buffer:
    job = json.loads(line)
    # Without the flush, the answer would sit in a buffer until the verifier gave up on it.
    print(json.dumps({"id": job["id"], **replay(job["seed"], job["log"])}), flush=True)
