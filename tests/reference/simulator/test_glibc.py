from itertools import islice

import pytest

from reference.simulator.glibc import rand_after_srand


@pytest.mark.parametrize(("seed", "first"), [(1, [1804289383, 846930886]), (42, [71876166, 708592740])])
def test_first_numbers(seed, first):
    assert list(islice(rand_after_srand(seed), 2)) == first


def test_the_recurrence_holds_across_blocks():
    r = [42]
    for i in range(1, 344 + 10_000):
        r.append(16807 * r[-1] % (2**31 - 1) if i < 31 else r[-31] if i < 34 else (r[-31] + r[-3]) % 2**32)
    assert list(islice(rand_after_srand(42), 10_000)) == [term >> 1 for term in r[344:]]
