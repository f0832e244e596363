"""A panel is one chart, the table of its figures, and the lists behind them."""

import html
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.urls import reverse

from screening.results.charts import HAS_NOT, LABEL_COLUMNS

MOST_BARS = 12


class Line(NamedTuple):
    label: str
    link: str
    # The bar's length, and then the table's cells.
    value: float
    cells: list[str]


class Panel(NamedTuple):
    note: str
    headings: list[str]
    lines: list[Line]
    figure: str


class Links:
    """Addresses of the console's lists, within the dashboard's own filters."""

    def __init__(self, choices: Mapping[str, str]) -> None:
        self.choices = choices
        renamed = {"assigned" if name == "worker" else name: pk for name, pk in choices.items()}
        self.first_referrals = renamed | {"state": "all", "kind": "first"}

    def people(self, figure: str) -> str:
        return reverse("data:dashboard_people", args=[figure], query=self.choices)

    def screenings(self, **filters: Any) -> str:
        query = {**self.choices, "state": "counted", "kind": "check", **filters}
        return reverse("review:screenings", query=query)

    def referrals(self, **filters: Any) -> str:
        return reverse("review:referrals", query=self.first_referrals | filters)


def share(part: float, whole: float) -> str:
    if not whole:
        return "–"
    return "<1%" if 0 < part / whole < 0.01 else f"{part / whole:.0%}"


def axis_label(text: str) -> str:
    """Escaped, since plotly reads some HTML in a label."""
    lines = textwrap.wrap(text, LABEL_COLUMNS, max_lines=2, placeholder="…")
    return "<br>".join(html.escape(line, quote=False) for line in lines)


def figure(traces: Sequence[dict[str, Any]], height: int, **layout: Any) -> str:
    import plotly.graph_objects as go

    for axis in ("xaxis", "yaxis"):
        # Fixed, so that a finger on the chart still scrolls the page.
        layout[axis] = {"fixedrange": True, "automargin": True, **layout.get(axis, {})}
    plain = {
        "template": {},
        "height": height,
        "dragmode": False,
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "font": {"family": "system-ui, sans-serif", "size": 14, "color": "#1d2a2e"},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
    }
    return go.Figure([go.Bar(**trace) for trace in traces], plain | layout).to_json(validate=False)


def trace(lines: Sequence[Line], **options: Any) -> dict[str, Any]:
    """A tap on a bar opens the list in its `customdata`."""
    links = [line.link for line in lines]
    return {"customdata": links, "marker": {"color": HAS_NOT}, **options}


def bars(lines: Sequence[Line], colours: Sequence[str] | str = HAS_NOT) -> str:
    lines = lines[:MOST_BARS]
    places = list(range(len(lines)))
    drawn = trace(
        lines,
        orientation="h",
        x=[line.value for line in lines],
        y=places,
        text=[line.cells[0] for line in lines],
        textposition="outside",
        hoverinfo="text",
        marker={"color": colours},
    )
    labels = {"tickvals": places, "ticktext": [axis_label(line.label) for line in lines]}
    rows = {"autorange": "reversed", "zeroline": False, "ticklabelstandoff": 6, **labels}
    room_for_text = {"visible": False, "range": [0, 1.5 * max([1, *drawn["x"]])]}
    return figure([drawn], 16 + 42 * len(lines), xaxis=room_for_text, yaxis=rows)
