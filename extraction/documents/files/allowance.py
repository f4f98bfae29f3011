"""What the reading of one file may still spend, shared by all the members of an archive."""

import math
import time
from dataclasses import dataclass


@dataclass
class Allowance:
    deadline: float = math.inf  # on the monotonic clock
    members: int = 200
    unpacked_bytes: int = 200_000_000

    @property
    def seconds(self) -> float:
        return self.deadline - time.monotonic()
