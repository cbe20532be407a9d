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

# Markdown as people write it: no blank lines where none is needed, and every kind of block next to every other.
SHAPES = [
    "- {}\n",
    "- {}\n",
    "* {}\n  wrapped\n",
    "- {}\nlazily wrapped\n",
    "- {}\n  - child of {}\n",
    "- {}\n  1. first of {}\n  2. second of {}\n",
    "1. {}\n",
    "2. {}\n",
    "**{}:**\n",
    "Label {}:\n",
    "@docs/{}.md\n",
    "Sentence {}.\n",
    "words {} without an end\n",
    "\n",
    "\n",
    "## {}\n",
    "### {}\n",
    "# {}\n",
    "```sh\n{}\n```\n",
    "| h{} | b |\n|---|---|\n| {} | y |\n",
    "> {}\n",
    "> - {}\n",
    "<!-- {} -->\n",
    "---\n",
    "    indented {}\n",
    "<<<<<<< {}\n",
]


@st.composite
def awkward_markdown(draw, shapes=SHAPES):
    """Every block has a word of its own."""
    chosen = draw(st.lists(st.sampled_from(shapes), min_size=1, max_size=9))
    text = "".join(shape.replace("{}", f"w{number}") for number, shape in enumerate(chosen))
    return text.replace("\n", draw(st.sampled_from(["\n", "\n", "\r\n"])))
