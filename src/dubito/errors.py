"""Errors that a user can act on. Each message is one line: the cause, then the remedy."""


class DubitoError(Exception):
    """Something went wrong that is no fault of the input. The command exits with 1."""

    exit_code = 1


class InputError(DubitoError, ValueError):
    """A claim, file, option or setting cannot be used as given. The command exits with 2."""

    exit_code = 2


class ArchiveError(InputError):
    """The archive cannot be opened, or does not go with this version or embedding model."""


class ModelError(DubitoError):
    """A model cannot be downloaded, prepared or run."""


class ReplyError(ModelError):
    """The language model's reply to one claim is unusable. Other claims can go on."""
