"""Draws the fraction of the optimum against evaluations, as SVG."""

from dataclasses import dataclass
from html import escape
from pathlib import Path

WIDTH, HEIGHT = 760, 400
LEFT, RIGHT, TOP, BOTTOM = 64, 560, 20, 348
LOWEST, LONGEST = 0.75, 200
OUR_COLOUR = "#0b62c4"
THEIR_COLOURS = ("#b4480b", "#2d7a3e", "#7a4fb0", "#666666")


@dataclass
class Curve:
    label: str
    fractions: dict[int, float]  # by evaluations


def x_of(evaluations: int) -> float:
    return LEFT + (RIGHT - LEFT) * evaluations / LONGEST


def y_of(fraction: float) -> float:
    return BOTTOM - (BOTTOM - TOP) * (fraction - LOWEST) / (1 - LOWEST)


def text(x: float, y: float, words: str, more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {more}>{escape(words)}</text>'


def axes() -> list[str]:
    parts = []
    for percent in range(round(LOWEST * 100), 101, 5):
        y = y_of(percent / 100)
        parts.append(f'<path d="M{LEFT} {y:.1f}H{RIGHT}" stroke="#e2e2e2"/>')
        parts.append(text(LEFT - 8, y + 4, f"{percent / 100:.2f}", 'text-anchor="end"'))
    centred = 'text-anchor="middle"'
    for evaluations in range(0, LONGEST + 1, 50):
        parts.append(text(x_of(evaluations), BOTTOM + 20, str(evaluations), centred))
    parts.append(text((LEFT + RIGHT) / 2, HEIGHT - 10, "Configurations evaluated", centred))
    turned = f'{centred} transform="rotate(-90)"'
    parts.append(text(-(TOP + BOTTOM) / 2, 16, "Fraction of the optimum", turned))
    return parts


def line(curve: Curve, colour: str, style: str) -> str:
    shown = {at: fraction for at, fraction in curve.fractions.items() if fraction >= LOWEST}
    points = " ".join(f"{x_of(at):.1f},{y_of(fraction):.1f}" for at, fraction in shown.items())
    return f'<polyline points="{points}" fill="none" stroke="{colour}" {style}/>'


def write_plot(path: Path, ours: Curve, rival: str, theirs: list[Curve]) -> None:
    """Their curves, the highest first, are known only at their dots."""
    parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>', *axes()]
    parts.append(line(ours, OUR_COLOUR, 'stroke-width="3"'))
    label_y = y_of(ours.fractions[LONGEST]) + 4
    parts.append(text(RIGHT + 10, label_y, ours.label, f'fill="{OUR_COLOUR}" font-weight="bold"'))
    label_y += 18
    parts.append(text(RIGHT + 10, label_y, rival))
    for curve, colour in zip(theirs, THEIR_COLOURS):
        parts.append(line(curve, colour, 'stroke-width="1.5" stroke-dasharray="5 4"'))
        for at, fraction in curve.fractions.items():
            centre = f'cx="{x_of(at):.1f}" cy="{y_of(fraction):.1f}"'
            parts.append(f'<circle {centre} r="3.5" fill="{colour}"/>')
        label_y = max(label_y + 15, y_of(curve.fractions[LONGEST]) + 4)
        parts.append(text(RIGHT + 20, label_y, curve.label, f'fill="{colour}"'))
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
        'font-family="sans-serif" font-size="13" fill="#222222">'
    )
    path.write_text("\n".join([opening, *parts, "</svg>\n"]))
