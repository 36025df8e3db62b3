#!/usr/bin/env python3
"""No run refutes what the prover proves, on tiny programs that break the rules in every way."""

from agreement import engines_agree
from awkward_programs import (
    SCOPES,
    cached,
    interrupted_reduction,
    program,
    rearranged,
    reduction,
    text,
    updates,
)
from tap import done


def placed(rng):
    body = program(rng)
    return text(body), text(body, rng.choices(SCOPES, k=2))


def reduced_across_threads(rng):
    body = reduction(rng)
    return text(body), text(body, SCOPES)


def interrupted_across_threads(rng):
    body = interrupted_reduction(rng)
    return text(body), text(body, SCOPES)


def changed(rng):
    body = program(rng)
    return text(body), text(rearranged(rng, body))


def changed_in_place(rng):
    body, scopes = program(rng), rng.choices(SCOPES, k=2)
    return text(body, scopes), text(rearranged(rng, body), scopes)


def read_from_a_cache(rng):
    body = updates(rng)
    return text(body), text(cached(rng, body))


for make in (
    placed,
    reduced_across_threads,
    interrupted_across_threads,
    changed,
    changed_in_place,
    read_from_a_cache,
):
    engines_agree(make, 400)
done()
