"""From a claim to the yes/no questions that settle it."""

from dubito.check.questions.plain import PlainWriter
from dubito.check.questions.protocol import QuestionWriter
from dubito.check.questions.weights import weigh
from dubito.check.questions.wording import from_texts
from dubito.check.questions.writer import ModelWriter

__all__ = ["ModelWriter", "PlainWriter", "QuestionWriter", "from_texts", "weigh"]
