"""How many processes a long fit may use."""

from joblib import cpu_count, parallel_config

# Each holds its own copy of the libraries, and of its rows.
MOST_PROCESSES = 4


def on_all_cores() -> parallel_config:
    """Within it, joblib's `Parallel()` spreads its work. The results are the same."""
    return parallel_config("loky", n_jobs=min(cpu_count(), MOST_PROCESSES), inner_max_num_threads=1)
