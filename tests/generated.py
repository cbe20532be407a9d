"""Text for the property tests. They are seeded; `make fuzz` runs them for minutes, unseeded."""

from hypothesis import strategies as st

NOISE = [
    "- a\n",
    "- b c\n",
    "* d\n",
    "\n",
    "```\n",
    "# h\n",
    "  ",
    "> ",
    "---\n",
    "<!--",
    "-->",
    "<div>",
    "|",
    "\r",
    "\t",
    "1. ",
    "x",
    "\x85",
    "`",
    "<a>\n",
    "=\n",
    "\0",
]
MARKDOWN = st.lists(st.sampled_from(NOISE), max_size=30).map("".join)
