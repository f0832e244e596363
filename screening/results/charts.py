"""Each chart is one plotly Figure. Its bars are also drawn at once, as SVG, for page and PDF."""

import json
import textwrap
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

HAS, HAS_NOT, TYPICAL = "#b4530a", "#0b5e63", "#6b777b"
LABEL_COLUMNS = 16


class Bar(NamedTuple):
    label: str
    value: float
    text: str
    colour: str
    range: tuple[float, float] | None = None


class Chart:
    def __init__(self, caption: str, bars: Sequence[Bar], axis: tuple[float, float]) -> None:
        import plotly.graph_objects as go

        self.caption = caption
        trace = go.Bar(
            orientation="h",
            x=[bar.value for bar in bars],
            y=["<br>".join(textwrap.wrap(bar.label, LABEL_COLUMNS)) for bar in bars],
            customdata=[bar.label for bar in bars],
            hovertext=[bar.text for bar in bars],
            hoverinfo="text",
            marker={"color": [bar.colour for bar in bars]},
            error_x={
                "symmetric": False,
                "color": "#000",
                "width": 0,  # End caps would mark even the bars that have no range.
                "array": [bar.range and bar.range[1] - bar.value for bar in bars],
                "arrayminus": [bar.range and bar.value - bar.range[0] for bar in bars],
            },
        )
        layout = {
            "template": {},
            "height": 60 + 56 * len(bars),
            "margin": {"l": 8, "r": 12, "t": 8, "b": 32},
            "xaxis": {"range": axis},
            "yaxis": {"autorange": "reversed", "automargin": True, "fixedrange": True},
        }
        self.figure = go.Figure(trace, layout)

    def bars(self) -> list[dict[str, str]]:
        """The figure's bars, placed in hundredths of the chart's width."""
        # Each look-up in a plotly object costs more than drawing a bar.
        trace = self.figure.data[0].to_plotly_json()
        start, end = self.figure.layout.xaxis.range

        def span(left: float, right: float) -> dict[str, str]:
            scale = 100 / (end - start)
            return {"x": f"{(left - start) * scale:.2f}", "width": f"{(right - left) * scale:.2f}"}

        rows = []
        for place, value in enumerate(trace["x"]):
            row = {
                "label": trace["customdata"][place],
                "text": trace["hovertext"][place],
                "colour": trace["marker"]["color"][place],
                **span(min(value, 0), max(value, 0)),
            }
            below, above = (trace["error_x"][side][place] for side in ("arrayminus", "array"))
            if below or above:
                row |= {f"range_{k}": v for k, v in span(value - below, value + above).items()}
            rows.append(row)
        return rows


class Point(NamedTuple):
    x: float | str
    in_100: float
    text: str


class Plot(NamedTuple):
    """A line of probabilities with this result marked on it. Only a browser draws it, if asked."""

    title: str
    x_title: str
    line: Sequence[Point]
    marked: Point

    def figure(self) -> dict[str, Any]:
        def trace(points: Sequence[Point], **look: Any) -> dict[str, Any]:
            x, y, text = zip(*points, strict=True)
            y = tuple(round(value, 1) for value in y)
            return {
                "type": "scatter",
                "x": x,
                "y": y,
                "hovertext": text,
                "hoverinfo": "text",
                **look,
            }

        is_high = self.marked.in_100 > 50
        label = {
            "text": [_("This result")],
            "textposition": f"{'bottom' if is_high else 'top'} center",
        }
        marker = {"color": HAS, "size": 16, "symbol": "diamond"}
        axis = {"fixedrange": True, "automargin": True, "zeroline": False}
        dated = {"type": "category"} if isinstance(self.marked.x, str) else {}
        return {
            "data": [
                trace(self.line, mode="lines+markers", line={"color": TYPICAL}),
                trace([self.marked], mode="markers+text", marker=marker, cliponaxis=False, **label),
            ],
            "layout": {
                "height": 260,
                "showlegend": False,
                "font": {"size": 14},
                "margin": {"l": 8, "r": 16, "t": 8, "b": 8},
                "xaxis": {**axis, **dated, "title": {"text": self.x_title}},
                "yaxis": {**axis, "range": [0, 100], "title": {"text": _("In 100 people")}},
            },
        }

    def json(self) -> str:
        return json.dumps(self.figure(), separators=(",", ":"))


def warm() -> None:
    """plotly loads each of its parts on first use, which would keep the first family waiting."""
    Chart("", [Bar("", 1, "", HAS, (0, 2))], (0, 2)).bars()
