"""From a claim to the yes/no questions that settle it."""

from dubito.questions.plain import PlainWriter
from dubito.questions.protocol import QuestionWriter
from dubito.questions.weights import weigh
from dubito.questions.wording import from_texts
from dubito.questions.writer import ModelWriter

__all__ = ["ModelWriter", "PlainWriter", "QuestionWriter", "from_texts", "weigh"]
