"""Draws error against time from spirfft-bench's CSV, at its longest length.

Usage: python3 docs/plot_precision.py < docs/precision.csv > docs/precision.svg
"""

import csv
import math
import sys
from html import escape

WIDTH, HEIGHT = 720, 460
LEFT, RIGHT, TOP, BOTTOM = 70, 690, 40, 410
PICOSECONDS = (2, 5, 10, 20, 50, 100, 200)
EXPONENTS = range(0, -33, -4)


def x_of(picoseconds: float) -> float:
    share = math.log(picoseconds / PICOSECONDS[0]) / math.log(PICOSECONDS[-1] / PICOSECONDS[0])
    return LEFT + (RIGHT - LEFT) * share


def y_of(error: float) -> float:
    return TOP + (BOTTOM - TOP) * math.log10(error) / EXPONENTS[-1]


def label(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def axes(length: int) -> list[str]:
    parts = [
        label(LEFT - 55, TOP - 18, "relative L2 error", "start"),
        label((LEFT + RIGHT) / 2, HEIGHT - 10, f"picoseconds a point, at {length} points"),
    ]
    for time in PICOSECONDS:
        parts.append(f'<path d="M{x_of(time):.0f} {TOP}V{BOTTOM}" stroke="#ddd"/>')
        parts.append(label(x_of(time), BOTTOM + 18, str(time)))
    for exponent in EXPONENTS:
        y = y_of(10.0**exponent)
        parts.append(f'<path d="M{LEFT} {y:.0f}H{RIGHT}" stroke="#ddd"/>')
        parts.append(label(LEFT - 8, y + 4, f"1e{exponent}" if exponent else "1", "end"))
    return parts


def point(row: dict[str, str]) -> list[str]:
    x = x_of(float(row["spirfft_ms"]) * 1e9 / int(row["shape"]) / int(row["batch"]))
    y = y_of(float(row["error"]))
    beside = -8 if row["execution"] in ("f16", "f64") else 8  # each has a close neighbour
    return [
        f'<circle cx="{x:.0f}" cy="{y:.0f}" r="4" fill="#1f5fbf"/>',
        label(x + beside, y + 4, row["execution"], "start" if beside > 0 else "end"),
    ]


def is_unmixed(row: dict[str, str]) -> bool:
    return row["precision"].split("/")[0] == row["execution"]


def main() -> None:
    rows = [row for row in csv.DictReader(sys.stdin) if is_unmixed(row)]
    length = max(int(row["shape"]) for row in rows)
    print(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}"')
    print('     font-family="sans-serif" font-size="13">')
    print(f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>')
    print(*axes(length), sep="\n")
    for row in rows:
        if int(row["shape"]) == length:
            print(*point(row), sep="\n")
    print("</svg>")


if __name__ == "__main__":
    main()
