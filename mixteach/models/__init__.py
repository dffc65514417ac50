"""Mixtures made of a prior and blocks, with simulators and data to try."""

from mixteach.models.blocks.block import Block, NoProperFit, NotIdentified
from mixteach.models.blocks.clearance import Clearance, clearance_log_densities
from mixteach.models.blocks.gaussian import Gaussian
from mixteach.models.blocks.growth import Growth
from mixteach.models.blocks.items import Items
from mixteach.models.blocks.survival import Survival
from mixteach.models.checks.report import Check
from mixteach.models.comparison import Comparison, compare_classes
from mixteach.models.datasets import (
    load_carcinoma,
    load_cheating,
    load_clearance,
    load_diabetes,
    load_enzyme,
    load_pbcseq,
    load_tablets,
    load_theophylline,
)
from mixteach.models.em import em_steps, gaussian_log_densities
from mixteach.models.fits import (
    fit_clearance,
    fit_gaussian,
    fit_growth,
    fit_items,
    fit_joint,
    fit_mixture,
)
from mixteach.models.refits import Refits
from mixteach.models.residuals import pairwise_residuals
from mixteach.models.result import Fit
from mixteach.models.simulate import (
    Simulated,
    simulate_clearance,
    simulate_gaussian,
    simulate_items,
    simulate_joint,
)

__all__ = [
    "Block",
    "Check",
    "Clearance",
    "Comparison",
    "Fit",
    "Gaussian",
    "Growth",
    "Items",
    "NoProperFit",
    "NotIdentified",
    "Refits",
    "Simulated",
    "Survival",
    "clearance_log_densities",
    "compare_classes",
    "em_steps",
    "fit_clearance",
    "fit_gaussian",
    "fit_growth",
    "fit_items",
    "fit_joint",
    "fit_mixture",
    "gaussian_log_densities",
    "load_carcinoma",
    "load_cheating",
    "load_clearance",
    "load_diabetes",
    "load_enzyme",
    "load_pbcseq",
    "load_tablets",
    "load_theophylline",
    "pairwise_residuals",
    "simulate_clearance",
    "simulate_gaussian",
    "simulate_items",
    "simulate_joint",
]
