"""Posterior probabilities, with who each row is and what else is known about them.

Fits and files make `Posteriors`; corrections and reports use them. Nothing here loads
pandas unless it is given a table or ids.
"""

from mixteach.posteriors.means import class_means
from mixteach.posteriors.sources import as_posteriors
from mixteach.posteriors.study import Posteriors

__all__ = ["Posteriors", "as_posteriors", "class_means"]
