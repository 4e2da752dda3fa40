"""Draws the table of llspv beside its peers: how many times as fast it is on each input."""

from dataclasses import dataclass
from html import escape

WIDTH, LABEL_WIDTH, LONGEST_BAR = 760, 210, 300
TOP, ROW_HEIGHT, BAR_HEIGHT, MARGIN = 64, 32, 20, 16
INK, FAINT_INK, BAR = "#1f2328", "#59636e", "#2a6fb0"


@dataclass(frozen=True)
class Bar:
    title: str
    factor: float
    note: str


def bar_of(line: str) -> Bar:
    title, own, peer = (cell.strip() for cell in line.split("|")[1:4])
    other = peer.split()[0]
    return Bar(title, float(other) / float(own), f"{own} ms, against {other}")


def text(x: float, y: float, words: str, attributes: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>'


def draw(table: str) -> str:
    """It has a white ground, so that it also reads on a dark page."""
    bars = [bar_of(line) for line in table.splitlines()[2:]]
    scale, height = LONGEST_BAR / max(bar.factor for bar in bars), TOP + ROW_HEIGHT * len(bars) + MARGIN // 2
    size = f'width="{WIDTH}" height="{height}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="14" fill="{INK}">',
        f'<rect {size} fill="white"/>',
        text(MARGIN, 28, "How many times as fast as the fastest peer", 'font-size="16" font-weight="bold"'),
        text(MARGIN, 48, "By the CPU time of a whole process", f'fill="{FAINT_INK}"'),
    ]
    for i, bar in enumerate(bars):
        top, length = TOP + ROW_HEIGHT * i, bar.factor * scale
        baseline = top + BAR_HEIGHT - 5
        parts += [
            text(LABEL_WIDTH + MARGIN - 8, baseline, bar.title, 'text-anchor="end"'),
            f'<rect x="{LABEL_WIDTH + MARGIN}" y="{top}" width="{length:.0f}" height="{BAR_HEIGHT}" fill="{BAR}"/>',
            text(
                LABEL_WIDTH + MARGIN + length + 8,
                baseline,
                f"{bar.factor:.0f}\N{MULTIPLICATION SIGN}",
                'font-weight="bold"',
            ),
            text(WIDTH - MARGIN, baseline, bar.note, f'text-anchor="end" fill="{FAINT_INK}"'),
        ]
    return "\n".join([*parts, "</svg>", ""])
