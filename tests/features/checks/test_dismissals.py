"""What a user dismissed with the first release stays dismissed."""

import json

from world import TOKEN, write

from memdeck._core.store.history import digest


def test_a_dismissal_of_the_first_release_holds_for_every_rule(world):
    write(world.project / "src/a.ts", "x")
    write(world.project / "package.json", "{}")
    world.commit()
    world.git("mv", "src/a.ts", "src/b.ts")
    world.commit()
    write(world.global_file, "- Café\n".encode("utf-16"))
    lines = [f"- Use {TOKEN}", "- Ask\u202e first.", "- Ask @dana.", "- See `src/a.ts`.", "- Run `npm run gone`."]
    lines += ["- Same.", "- Same.", "- Staging is on port 1.", "- Ask @lee.\n**Never:**", f"\n# Key {TOKEN}"]
    lines += ["\nOne sentence is here.\nAnother names @kim.", "\n# Hidden\u202e", "\n# For @ana", "\n@./gone.md"]
    project = write(world.project_file, "".join(f"{line}\r\n" for line in lines))
    index = write(world.index, "- Staging is on port 2.\n- [Gone](gone.md)\n")
    orphan = write(world.memory / "lost.md", "x\n")
    legacy = write(world.memory / "GEMINI.md", "Old.\n")
    long_index = write(world.claude_memory / "MEMORY.md", "".join(f"- {'x' * n}y\n" for n in range(201)))
    patch = world.propose(f"- Staging is on port 2.\n- [Gone](gone.md)\n- Push with {TOKEN}\n- Run `npm run lost`.\n")
    # As that release names these findings: the rule, the file, and the fact or what stands for it.
    dismissed = [
        ("secret", patch, f"- Push with {TOKEN}\n"),
        ("secret", project, f"Use {TOKEN}"),
        ("secret", project, f"# Key {TOKEN}\r\n"),
        ("hidden-text", project, "Ask\u202e first."),
        ("hidden-text", project, "# Hidden\u202e\r\n"),
        ("encoding", world.global_file, "- Café\n"),
        ("over-limit", long_index, "x" * 200 + "y"),
        ("broken-import", project, "Ask @dana."),
        ("broken-import", project, "Ask @lee.\n**Never:**"),
        ("broken-import", project, "One sentence is here.\nAnother names @kim."),
        ("broken-import", project, "@ana"),
        ("broken-import", project, "@./gone.md"),
        ("conflict", index, "Staging is on port 2."),
        ("conflict", project, "Staging is on port 1."),
        ("dead-path", project, "See `src/a.ts`."),
        ("dead-command", patch, "Run `npm run lost`."),
        ("dead-command", project, "Run `npm run gone`."),
        ("dead-pointer", index, "[Gone](gone.md)"),
        ("shadowed", legacy, "Old.\n"),
        ("orphan-note", orphan, "x\n"),
        ("duplicate", project, "Same."),
        ("duplicate", project, "Same."),
    ]
    for rule, path, text in dismissed:
        name = digest(f"{rule}\0{path}\0{text}")
        write(world.state / f"dismissed/{name}.json", json.dumps({"version": 1, "rule": rule, "path": str(path)}))
    assert world.json("check") == []
    assert sorted(finding["rule"] for finding in world.json("check", "--all")) == sorted(each[0] for each in dismissed)
