"""Errors that a user can act on. Each message names the file or id, the cause and what to do."""


class TspError(Exception):
    """Base of every error that temporal_sp raises on purpose."""


class InputError(TspError, ValueError):
    """A document, file or argument that cannot be used."""


class WrongTypeError(InputError, TypeError):
    """An argument, or a field of a record, of a type that cannot be used."""


class ContradictionError(InputError):
    """Links that no time line can satisfy, where consistent ones are needed."""


class UnavailableError(TspError):
    """A corpus, model, pipeline or optional package that is not on this machine."""


class DiskFullError(TspError):
    """No room for an output, so that going on to the next would be no use."""
