"""Judges the claim as a whole: is it accurate as worded, and does the context change the impression?"""

from dubito.check.verdict.context import CarefulContext, QuickContext
from dubito.check.verdict.judge import Judge, TwoStepJudge

__all__ = ["CarefulContext", "Judge", "QuickContext", "TwoStepJudge"]
