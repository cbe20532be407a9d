"""Where a twin's text goes in the source."""

import pytest

from memdeck._features.share.merge import merged
from memdeck._markdown.document import parse

CASES = {
    "beside its neighbour, under the same heading in another spelling": (
        "# Shop\n\n## Style\n\n* a\n* c\n\n## Git\n\n* g\n",
        "# CLAUDE.md\n\n## 1. 🎨 style\n\n- A.\n- b\n  - child\n",
        "# Shop\n\n## Style\n\n* a\n* b\n  - child\n* c\n\n## Git\n\n* g\n",
    ),
    "a new section at its siblings' level, without what is known": (
        "# Shop\n\n## Style\n\n- a\n",
        "# Tests\n\n- a\n- t\n\n## Slow\n\n- s\n\n# Same\n\n- a\n",
        "# Shop\n\n## Style\n\n- a\n\n## Tests\n\n- t\n\n### Slow\n\n- s\n\n## Same\n\n- a\n",
    ),
    "a child below the parent that both have": (
        "- p\n  - one\n- q\n",
        "- q\n  - new\n- p\n  - two\n",
        "- p\n  - one\n  - two\n- q\n  - new\n",
    ),
    "clear of a ban": (
        "## Git\n\nNever:\n\n- push to main\n",
        "## Git\n\n- sign commits\n",
        "## Git\n\n- sign commits\n\nNever:\n\n- push to main\n",
    ),
    "under its own ban": (
        "Never:\n\n- push\n\nText.\n",
        "Never:\n\n- push\n- amend\n",
        "Never:\n\n- push\n- amend\n\nText.\n",
    ),
    "with its ban, which takes in nothing else": (
        "Do not:\n\n- push\n\n## Next\n\n- n\n",
        "Never:\n\n- push\n- amend\n",
        "Do not:\n\n- push\n\nNever:\n\n- amend\n\n## Next\n\n- n\n",
    ),
    "again, where another lead-in makes it another rule": (
        "In CI:\n\n- skip lint\n",
        "On staging:\n\n- skip lint\n- seed\n",
        "In CI:\n\n- skip lint\n\nOn staging:\n\n- skip lint\n- seed\n",
    ),
    "both lead-ins over one list": (
        "Before a commit:\n\n- lint\n- test\n",
        "Before you push:\n\n- lint\n- test\n",
        "Before you push:\n\nBefore a commit:\n\n- lint\n- test\n",
    ),
    "a row in its table": (
        "| Job | Run |\n|---|---|\n| a | 1 |\n\nText.\n",
        "| job | run |\n|:--|:--|\n| a | 1 |\n| b | 2 |\n",
        "| Job | Run |\n|---|---|\n| a | 1 |\n| b | 2 |\n\nText.\n",
    ),
    "whole steps": (
        "## Tips\n\n- build\n",
        "## Release\n\n1. tag\n2. build\n3. upload\n",
        "## Tips\n\n- build\n\n## Release\n\n1. tag\n2. build\n3. upload\n",
    ),
    "outside a tool's block": (
        "- a\n\n<!-- x:start -->\n## Tool\n\n- t\n<!-- x:end -->\n",
        "- t\n- b\n",
        "- a\n- b\n\n<!-- x:start -->\n## Tool\n\n- t\n<!-- x:end -->\n",
    ),
    "in the source's line ends": ("- a\r\n", "- b\n\n<!-- why -->\n", "- a\r\n- b\r\n\r\n<!-- why -->\r\n"),
}


@pytest.mark.parametrize(("source", "twin", "expected"), CASES.values(), ids=CASES)
def test_new_text_goes(source, twin, expected):
    assert merged(parse(source), parse(twin), "CLAUDE.md").text == expected
