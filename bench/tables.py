"""Prints results as Markdown tables, which read well in a terminal and paste into the manual."""

from collections.abc import Iterable, Sequence


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The first column is a label, and the others are figures."""
    cells = [[str(cell) for cell in row] for row in [header, *rows]]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    for label, *figures in [cells[0], rule, *cells[1:]]:
        padded = [label.ljust(widths[0]), *(f.rjust(width) for f, width in zip(figures, widths[1:], strict=True))]
        print(f"| {' | '.join(padded)} |")
    print(flush=True)
