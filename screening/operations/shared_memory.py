"""Counters that all the processes of one server see."""

import mmap


def counters(length: int) -> memoryview:
    """Shared with every process that is forked afterwards.

    There is no lock for a killed process to leave held. The price: two additions in the same
    instant may count as one, which a rate limit does not mind.
    """
    return memoryview(mmap.mmap(-1, 8 * length)).cast("q")
