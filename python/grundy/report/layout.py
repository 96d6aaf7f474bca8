"""What the user chose for the figures."""

import re
from dataclasses import dataclass
from decimal import Decimal

from ..errors import InputError

UNITS_AN_INCH = {"": 1.0, "in": 1.0, "cm": 2.54, "mm": 25.4, "pt": 72.0}
LEAST_INCHES, MOST_INCHES = 1.5, 50


@dataclass(frozen=True)
class Layout:
    inches: tuple[float, float] | None = None
    first: int = 0
    last: int | None = None
    linear: bool = False
    titles: bool = True

    def heaps(self, size: int) -> range:
        """Of a run with `size` heaps."""
        last = size - 1 if self.last is None else self.last
        if max(self.first, last) >= size:
            raise InputError(f"heap {max(self.first, last):,} is past the run, which goes to heap {size - 1:,}")
        if self.first > last:
            raise InputError(f"--from {self.first:,} is past --to {last:,}")
        return range(self.first, last + 1)


def parse_size(text: str, flag: str) -> tuple[float, float]:
    match = re.fullmatch(r"(\d+\.?\d*)x(\d+\.?\d*)(in|cm|mm|pt|)", text.lower().replace(" ", "").replace("×", "x"))
    if not match:
        raise InputError(f"{flag} {text!r}: write the width and height, such as 6x4in or 12x8cm")
    width, height = (float(match[side]) / UNITS_AN_INCH[match[3]] for side in (1, 2))
    if not LEAST_INCHES <= min(width, height) <= max(width, height) <= MOST_INCHES:
        raise InputError(f"{flag} {text!r}: each side must have {LEAST_INCHES} to {MOST_INCHES} inches")
    return width, height


def parse_heap(text: str, flag: str) -> int:
    term = r"(\d{1,19}(?:\.\d+)?)(?:([e^])(\d{1,2}))?"
    plain = re.sub(r"(?<=\d)[,_](?=\d{3})| ", "", text.lower())
    if re.fullmatch(f"{term}([+-]{term})*", plain):
        heap = Decimal(0)
        for sign, base, mark, power in re.findall(f"([+-]?){term}", plain):
            size = Decimal(base) ** int(power) if mark == "^" else Decimal(base).scaleb(int(power or 0))
            heap += -size if sign == "-" else size
        if heap >= 0 and heap == heap.to_integral_value():
            return int(heap)
    raise InputError(f"{flag} {text!r}: write a heap, such as 1000, 1e6 or 2^20-1")
