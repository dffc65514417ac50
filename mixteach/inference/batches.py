"""Long runs go a batch at a time, which bounds their memory and lets them show progress."""

from collections.abc import Iterator

import numpy as np

Seed = int | np.random.Generator | None

BATCH_NUMBERS = 100_000  # few enough posteriors to stay in the processor's cache
PATIENCE = 3  # seconds before a progress bar appears


def batches(total: int, size: int, unit: str, progress: bool) -> Iterator[range]:
    """Split range(total) into ranges of this size."""
    pieces = [range(total)[first : first + size] for first in range(0, total, size)]
    if not progress:
        yield from pieces
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=f" {unit}", delay=PATIENCE, leave=False) as bar:
        for piece in pieces:
            yield piece
            bar.update(len(piece))
