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
    "with its list, under a lead-in in other words": (
        "Before a commit:\n\n- lint\n- test\n",
        "Before you push:\n\n- lint\n- test\n",
        "Before a commit:\n\n- lint\n- test\n\nBefore you push:\n\n- lint\n- test\n",
    ),
    "again, if only one copy has a condition": ("In CI:\n\n- a\n", "## B\n\n- a\n", "In CI:\n\n- a\n\n## B\n\n- a\n"),
    "clear of a new lead-in": (
        "- a\n\n***\n\n- b\n",
        "In CI:\n\n- c\n\n***\n\n- d\n",
        "- a\n\n***\n\n- b\n- d\n\nIn CI:\n\n- c\n",
    ),
    "parted from a new lead-in at the same line": (
        "```\na\n```\n",
        "In CI:\n\n- c\n\n***\n\n```\na\n```\n\n```\nb\n```\n",
        "```\na\n```\n\nIn CI:\n\n- c\n\n---\n\n```\nb\n```\n",
    ),
    "steps apart, if nothing tells their order": (
        "## Release\n\n1. Build\n2. Test\n3. Ship\n",
        "## Release\n\n1. Freeze\n2. Back up\n3. Ship\n",
        "## Release\n\n1. Build\n2. Test\n3. Ship\n\n---\n\n1. Freeze\n2. Back up\n3. Ship\n",
    ),
    "the same steps in another order": ("1. a\n2. b\n", "1. b\n2. a\n", "1. a\n2. b\n\n---\n\n1. b\n2. a\n"),
    "other steps with their lead-in": (
        "Do:\n\n1. a\n2. c\n",
        "Do:\n\n1. b\n2. c\n",
        "Do:\n\n1. a\n2. c\n\nDo:\n\n1. b\n2. c\n",
    ),
    "steps between those that both have": (
        "Do:\n1. b\n2. d\n3. e\n",
        "Do:\n\n1) a\n2) b\n3) c\n4) d\n",
        "Do:\n1. a\n2. b\n3. c\n4. d\n5. e\n",
    ),
    "a step beside its other wording": (
        "1. a\n2. Never sign as the agent Codex\n3. c\n",
        "1. a\n2. Never sign as the agent Claude\n3. c\n",
        "1. a\n2. Never sign as the agent Codex\n3. Never sign as the agent Claude\n4. c\n",
    ),
    "a tenth step keeps its child": ("8. a\n9. c\n   - x\n", "1. a\n2. b\n3. c\n", "8. a\n9. b\n10. c\n    - x\n"),
    "the same steps once": ("## A\n\n1. a\n2. b\n", "## B\n\n1. a\n2. b\n", "## A\n\n1. a\n2. b\n"),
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


@pytest.mark.parametrize("lead_in", ["{}:", "**{}**", "- {}:", "Run this on {}."])
def test_each_lead_in_keeps_its_code(lead_in):
    ours, theirs = (f"{lead_in.format(name)}\n\n```\nmake deploy\n```\n" for name in ("Staging", "Production"))
    result = merged(parse(f"## Deploy\n\n{ours}"), parse(f"## Deploy\n\n{theirs}"), "CLAUDE.md").text
    assert ours in result and theirs in result


@pytest.mark.parametrize(
    ("ours", "theirs", "copies"),
    [
        ("Backend", "Frontend", 2),
        ("Building on Windows", "Building on macOS", 2),
        ("Staging", "In production", 2),
        ("`apps/shop`", "`apps/admin`", 2),
        ("Billing service", "Search service", 2),
        ("Ledger", "Frontend", 2),
        ("Commands", "Build commands", 1),
        ("Front-end", "Client", 1),
        ("Development", "Backend", 1),
        ("Build/Test", "Lint/Format", 1),
    ],
)
def test_a_fact_stays_under_both_headings_only_if_they_are_about_different_parts(ours, theirs, copies):
    source, twin = parse(f"## {ours}\n\n- Lint.\n"), parse(f"## {theirs}\n\n- Lint.\n- Other.\n")
    assert merged(source, twin, "CLAUDE.md", {"ledger"}).text.count("Lint.") == copies
