"""What to do about broken rows in a dump or log too big to mend."""

from dataclasses import dataclass
from pathlib import Path

from ...errors import DataError

_ENOUGH_TO_JUDGE = 100_000


@dataclass
class Tally:
    """Counts a file's rows, so that a few malformed ones are reported and a majority is an error."""

    path: Path
    expected: str  # what a row should be
    good: int = 0
    malformed: int = 0
    first_line: int | None = None

    def reject(self, line: int) -> None:
        self.malformed += 1
        self.first_line = min(self.first_line or line, line)
        if self.malformed == _ENOUGH_TO_JUDGE:
            self.warning()

    def warning(self) -> str | None:
        """Return what to tell of the malformed rows, if any. Raise if they outnumber the rest."""
        where = f"{self.path}:{self.first_line}" if self.first_line else str(self.path)
        first = ", the first on this line" if self.first_line else ""
        if self.malformed > self.good:
            raise DataError(f"{where}: most rows are malformed{first}. Each should be {self.expected}.")
        rows = "row" if self.malformed == 1 else "rows"
        return f"{where}: skipped {self.malformed:,} malformed {rows}{first}." if self.malformed else None
