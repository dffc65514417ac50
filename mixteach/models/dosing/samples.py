"""Concentrations, each with the doses that came before it."""

from typing import NamedTuple

import numpy as np

from mixteach.core.checks import FloatArray, IntArray
from mixteach.models.blocks.block import BoolArray
from mixteach.models.dosing.kinetics import History, firsts, members


class Samples(NamedTuple):
    """An entry for each sample, in order of subject and time. Every subject has one."""

    subject: IntArray
    time: FloatArray  # since the subject's first dose
    value: FloatArray  # the log of the concentration, or of the limit that it is below
    below: BoolArray
    past: History

    @property
    def subjects(self) -> int:
        return int(self.subject[-1]) + 1

    def of_subjects(self, chosen: IntArray) -> "Samples":
        """The samples of each chosen subject in turn, who are numbered afresh."""
        subject, rows = members(self.subject, chosen)
        sample, entries = members(self.past.sample, rows)
        past = History(sample, *(column[entries] for column in self.past[1:]))
        return Samples(subject, self.time[rows], self.value[rows], self.below[rows], past)

    def totals(self, terms: FloatArray) -> FloatArray:
        """Each subject's sum, along a last axis that runs over the samples."""
        return np.add.reduceat(terms, firsts(self.subject), axis=-1)
