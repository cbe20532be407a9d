"""The recorded cases against the real agents, so that a new release's drift shows."""

import json
from pathlib import Path

import pytest
import record_claude
import record_codex
import record_gemini
import record_marks
import record_openai
import record_skills
from run import Trial
from sandbox import sandbox
from world import MEMDECK, PATCH, write

pytestmark = pytest.mark.agents


RECORDERS = {
    "gemini": (record_gemini.record_load, "gemini/node_modules/@google/gemini-cli/bundle"),
    "claude": (record_claude.record, "claude/node_modules/.bin/claude"),
    "codex": (record_codex.record, "codex/node_modules/.bin/codex"),
    "antigravity": (record_marks.record, "antigravity/bin/python"),
    "copilot": (record_marks.record, "copilot/node_modules/.bin/copilot"),
    "opencode": (record_openai.record, "opencode/node_modules/opencode-*/bin/opencode"),
    "qwen": (record_openai.record, "qwen/node_modules/.bin/qwen"),
}
CASES = [
    pytest.param(case, id=f"{case['agent']}: {case['name']}")
    for path in sorted((Path(__file__).parents[1] / "conformance/cases").glob("*.json"))
    for case in json.loads(path.read_bytes())
    if path.stem.endswith(("-load", "setups"))
    and case["agent"] in RECORDERS
    and {"loaded", "marks", "skills"} & case["expect"].keys()
]


@pytest.mark.parametrize("case", CASES)
def test_it_still_loads_what_was_recorded(installed, case):
    record, program = RECORDERS[case["agent"]]
    with sandbox(case) as box:
        if "skills" in case["expect"]:
            assert record_skills.record(installed, box) == case["expect"]
        else:
            assert record(next(installed.glob(program)), box) == case["expect"]


@pytest.mark.parametrize("lines", [3, 1500])
def test_codex_is_sent_the_summary_that_show_prints_and_not_a_forgotten_fact(installed, world, lines):
    write(world.home / ".codex/config.toml", "[features]\nmemories = true\n")
    facts = "".join(f"- 한글 {number}\n" for number in range(lines))
    write(world.home / ".codex/memories/memory_summary.md", f"v1\n\n- Quokkas deploy.\n{facts}")
    world.run("forget", "Quokkas deploy", "--yes")
    shown = world.run("show", "--agent", "codex").stdout.rstrip()
    sent = "".join(record_codex.sent_texts(installed / "codex/node_modules/.bin/codex", world.project, world.variables))
    assert "한글 2" in shown and shown in sent and "Quokkas" not in sent


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("only", ["9443", "Redis", "Tuesdays"])
def test_gemini_applies_what_is_left_of_a_patch(bundle, only, newline):
    memory = "home/.gemini/tmp/app/memory"
    index, note = f"{{ROOT}}/{memory}/MEMORY.md", f"{{ROOT}}/{memory}/deploy.md"
    patch = (
        f"--- {index}\n+++ {index}\n@@ -2,2 +2,4 @@\n - Use pnpm.\n-- Port 8443.\n+- Port 9443.\n+- Biome.\n+- Redis.\n"
        f"--- /dev/null\n+++ {note}\n@@ -0,0 +1 @@\n+Tuesdays only.\n"
    )
    files = {
        "home/.gemini/tmp/app/.project_root": "{ROOT}/work/app",
        f"{memory}/MEMORY.md": "\ufeff# Memory\n- Use pnpm.\n- Port 8443.\n".replace("\n", newline),
        f"{memory}/{PATCH}": patch,
    }
    case = {"files": files, "run": ["inbox", "apply", PATCH]}
    results = []
    for first in ([], ["--only", only]):
        with sandbox(case) as box:
            assert not first or Trial(MEMDECK, box).run(*case["run"], *first).returncode == 0
            assert record_gemini.record_inbox(bundle, box)["ok"]
            results.append(
                {name: box.contract(data.decode()) for name, data in box.snapshot().items() if name.startswith(memory)}
            )
    assert results[0] == results[1]
