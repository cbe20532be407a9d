"""docs/commands.md says what `--help` says. To rewrite its lists: UPDATE_SCREENS=1 make test."""

import inspect
import json
import os
import re
from collections import Counter
from pathlib import Path

import click
from world import read, write

from memdeck._cli.main import main
from memdeck._cli.session import shared_options

PAGE = Path(__file__).parents[2] / "docs/commands.md"
EVERYWHERE = {option.opts[0] for option in shared_options()} | {"--dry-run", "--force", "--convert"}


def commands_below(context):
    for name in context.command.list_commands(context):
        command = context.command.get_command(context, name)
        inner = click.Context(command, context, name)
        yield from commands_below(inner) if isinstance(command, click.Group) else [inner]


def options_of(context):
    return [param for param in context.command.params if isinstance(param, click.Option)]


def spelled(option, context):
    return ", ".join(option.opts) + ("" if option.is_flag else f" {option.make_metavar(context)}")


def as_markdown(text):
    """A paragraph that click does not rewrap is a list of names, each with what it does."""
    prose, _, names = inspect.cleandoc(text).partition("\b\n")
    prose = re.sub(r"`(.+?)`|(--[a-z-]+)", r"`\1\2`", " ".join(prose.split()))
    return "\n".join([prose, *(re.sub(r"(\S+) +", r"  - `\1` ", line, count=1) for line in names.splitlines())])


def described(option, context):
    return f"- `{spelled(option, context)}`: {as_markdown(option.help)}\n"


def generated():
    top = click.Context(main, info_name="memdeck")
    commands = list(commands_below(top))
    uses = Counter(described(option, each) for each in (top, *commands) for option in options_of(each))
    common = [line for line, number in uses.items() if number > 3]
    listed = ""
    for each in (top, *commands):
        own = [option for option in options_of(each) if described(option, each) not in common]
        usage = [each.command_path.removeprefix("memdeck ")]
        usage += [piece for param in each.command.params for piece in param.get_usage_pieces(each)]
        usage += [spelled(option, each) for option in own if option.required]
        usage += [f"[{o.opts[0]}]" for o in options_of(each) if o not in own and o.opts[0] not in EVERYWHERE]
        listed += f"- **`{' '.join(usage)}`** {as_markdown(each.command.help)}\n"
        listed += "".join(f"  {described(option, each)}" for option in own if not option.required)
    return f"## Common flags\n\n{''.join(common)}\n## Every command\n\n{listed}\n"


def test_the_manual_lists_the_commands_as_they_are():
    page = read(PAGE)
    expected = page[: page.index("## Common flags")] + generated() + page[page.index("## JSON") :]
    if os.environ.get("UPDATE_SCREENS"):
        write(PAGE, expected)
    assert read(PAGE) == expected


def test_the_manual_names_every_json_field_that_the_demo_prints(world):
    def fields(value):
        if isinstance(value, dict):
            return set(value).union(*(fields(each) for name, each in value.items() if name != "evidence"))
        return set().union(*map(fields, value)) if isinstance(value, list) else set()

    arguments = {"list": ["--usage"], "related": ["Use pnpm."], "why": ["Lint with Biome; ESLint was dropped."]}
    arguments["traces"] = ["pnpm"]
    named = set(re.findall(r"`(\w+)`", read(PAGE).partition("## JSON")[2]))
    for each in commands_below(click.Context(main, info_name="memdeck")):
        if any("--json" in option.opts for option in options_of(each)):
            name = each.command_path.removeprefix("memdeck ")
            printed = world.run("--demo", *name.split(), *arguments.get(name, ()), "--json", status=None)
            assert not fields(json.loads(printed.stdout)) - named, name
