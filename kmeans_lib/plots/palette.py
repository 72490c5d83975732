"""Each cluster's colour and marker, the same in every figure and table."""

# Okabe and Ito's colour-blind-safe colours, with a dark red in place of their yellow and black.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#882255")
# Seven colours and eight markers: 56 clusters pass before a pair comes round again.
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "p")
HIGHLIGHT = "#FFD400"
INK = "#222222"
UNASSIGNED = "#8a8a8a"


def colour(cluster: int) -> str:
    return COLOURS[cluster % len(COLOURS)]


def marker(cluster: int) -> str:
    return MARKERS[cluster % len(MARKERS)]
