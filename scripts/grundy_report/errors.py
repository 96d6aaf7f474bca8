class ReportError(Exception):
    """A damaged file or a failed write. The message names the cause in one line."""

    exit_code = 1


class InputError(ReportError):
    exit_code = 2
