"""What stays the same for all the texts of one call."""

from datetime import datetime
from typing import NamedTuple

from ..arrays import Bools
from ..catalog.layers import Catalogs


class Request(NamedTuple):
    catalogs: Catalogs
    allowed: Bools  # by class; empty when all are
    refuse: bool
    now: datetime | None
