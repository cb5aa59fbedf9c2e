from itertools import count, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from temporal_sp.runtime.groups import groups


@given(st.lists(st.integers(0, 12)), st.integers(1, 10), st.integers(1, 4))
def test_groups_hold_every_item_in_order_and_keep_to_their_weight(items, most, workers):
    found = list(groups(items, int, most, workers))
    assert [item for group in found for item in group] == items
    assert all(len(group) == 1 or (group and sum(group) <= most) for group in found)


@given(st.lists(st.integers(1, 12)), st.integers(1, 10))
def test_for_one_worker_no_group_could_take_the_next_item(items, most):
    assert all(sum(group) + following[0] > most for group, following in pairwise(groups(items, int, most)))


def test_the_last_groups_dwindle_so_that_even_a_few_items_reach_every_worker():
    assert list(map(len, groups([1] * 40, int, 8, workers=2))) == [8, 8, 8, 5, 3, 2, 2, 1, 1, 1, 1]
    assert list(groups([1] * 3, int, 8, workers=3)) == [[1]] * 3


def test_a_stream_is_read_only_a_little_ahead():
    stream = count()
    assert next(groups(stream, lambda item: 1, 4, workers=2)) == [0, 1, 2, 3]
    assert next(stream) == 12


def test_what_came_before_an_error_is_not_lost():
    found = groups(map(int, "12x"), int, 10)
    assert next(found) == [1, 2]
    with pytest.raises(ValueError, match="'x'"):
        next(found)
