"""The rules of docs/architecture.md."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import memdeck
from memdeck._agents import AGENTS

TOP = Path(memdeck.__file__).parent
LAYERS = [
    {"_system"},
    {"_text"},
    {"_markdown"},
    {"_compare"},
    {"_disk"},
    {"_git", "_agents"},
    {"_core"},
    {"_features"},
    {"_demo"},
    {"_cli", "_tui"},
    {"__main__", "__init__"},
]


def test_imports_point_down():
    level = {name: number for number, names in enumerate(LAYERS) for name in names}
    for path in TOP.rglob("*.py"):
        parts = path.relative_to(TOP).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level == len(parts):
                assert level[node.module.split(".")[0]] < level[parts[0]], f"{path} imports {node.module}"


def imported_by(path):
    """Also what is imported late, or only for types."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            module = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            for name in node.names:
                candidates = module / f"{name.name}.py", module.with_suffix(".py"), module / "__init__.py"
                yield next(candidate for candidate in candidates if candidate.exists())


def test_no_imports_form_a_circle():
    graph = {path: set(imported_by(path)) for path in TOP.rglob("*.py")}
    assert len(list(TopologicalSorter(graph).static_order())) == len(graph)


def test_no_features_form_a_circle():
    def feature(path):
        return path.relative_to(TOP / "_features").parts[0] if TOP / "_features" in path.parents else None

    graph = {}
    for path in (TOP / "_features").rglob("*.py"):
        graph.setdefault(feature(path), set()).update(set(map(feature, imported_by(path))) - {feature(path), None})
    assert len(list(TopologicalSorter(graph).static_order())) == len(graph) > 10


def test_no_code_outside_an_agents_package_names_it():
    """The sample home has to, and a comment may give an agent as an example. A cursor is also just that."""
    names = [r"(?<![\w)\]])\.cursor|(?-i:\bCursor\b)" if name == "cursor" else name for name in AGENTS]
    named = re.compile("|".join([*names, r"memory\.md", " :: ", "jsdiff"]), re.IGNORECASE)
    for path in TOP.rglob("*.py"):
        if path.relative_to(TOP).parts[0] not in ("_agents", "_demo"):
            assert not named.search(ast.unparse(ast.parse(path.read_text("utf-8")))), path


def test_only_the_front_ends_name_a_flag():
    """In a sentence: a word alone is an argument for git."""
    commands = "".join(path.read_text("utf-8") for path in (TOP / "_cli").glob("*.py"))
    flag = re.compile(rf" ({'|'.join(set(re.findall(r'--[a-z][a-z-]+', commands)))})\b")
    for path in TOP.rglob("*.py"):
        if path.relative_to(TOP).parts[0] not in ("_cli", "_tui"):
            for node in ast.walk(ast.parse(path.read_text("utf-8"))):
                assert not (isinstance(node, ast.Constant) and flag.search(str(node.value))), f"{path}:{node.lineno}"
