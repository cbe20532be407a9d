"""Themes: YAML files of semantic colours, and the styles made from them. Format 1."""

import re
from functools import cache
from pathlib import Path

import textual.color
from rich.color import Color, ColorParseError
from rich.style import Style

from .._disk.reading import read_content
from .._disk.view import Disk
from .._system.environment import Environment
from .._text.structured import require_version, string, yaml_mapping

VERSION = 1
DEFAULT = "dark"
_PACKAGE = Path(__file__).parents[1]
# A wheel has the themes inside the package, and a checkout has them at its top.
_BUILT_IN = _PACKAGE / "_themes" if (_PACKAGE / "_themes").is_dir() else _PACKAGE.parents[1] / "themes"
_EFFECTS = {"muted": "dim", "selection": "reverse"}
# What a role is drawn with, where that is more than the colour of its name. Weight keeps it apart under NO_COLOR.
_ROLES = {
    "strong": ("text", "bold"),
    "italic": ("text", "italic"),
    "link": ("accent", "underline"),
    "heading": ("accent", "bold"),
    "alert": ("removed", "bold"),
    "match": ("warning", "bold underline"),
    "added word": ("added", "bold underline"),
    "removed word": ("removed", "bold underline"),
}


class Theme:
    def __init__(self, name: str, colours: dict[str, str]) -> None:
        self.name = name
        self.colours = colours
        self.style = cache(self._style)

    def _style(self, role: str, fill: str = "background") -> Style:
        colour, effect = _ROLES.get(role, (role, ""))
        ink, paper = self.colours[colour], self.colours[fill]
        if paper == "reverse":
            ink, paper, effect = self.colours["text"], self.colours["background"], f"{effect} reverse"
        if ink == "dim":
            ink, effect = self.colours["text"], f"{effect} dim"
        return Style.parse(f"{effect} {ink} on {paper}")

    def textual_colour(self, name: str) -> textual.color.Color:
        """For the stock widgets, which the pen does not draw."""
        colour = self.style("text", name).bgcolor
        assert colour is not None
        if colour.is_default or colour.is_system_defined:
            return textual.color.Color(0, 0, 0, ansi=-1 if colour.is_default else colour.number)
        return textual.color.Color(*colour.get_truecolor())


def theme_files(env: Environment) -> dict[str, Path]:
    folders = _BUILT_IN, env.config_folder / "themes"
    return {
        path.stem: path
        for folder in folders
        for path in (folder / name for name in Disk().names(folder))
        if path.suffix in (".yaml", ".yml")
    }


def load_theme(name: str, env: Environment) -> Theme:
    """Raises ValueError, naming the file and the cause."""
    files = theme_files(env)
    if name not in files:
        raise ValueError(f"There is no theme named {name}; there are {', '.join(files)}")
    try:
        return Theme(name, _colours(files[name]))
    except ValueError as error:
        raise ValueError(f"The theme {files[name]} is not used: {error}") from None


def default_theme() -> Theme:
    return Theme(DEFAULT, _colours(_BUILT_IN / f"{DEFAULT}.yaml"))


def _colours(path: Path) -> dict[str, str]:
    content = read_content(path)
    if path.parent == _BUILT_IN:  # Ours are plain. Without the YAML parser, the first paint is 13 ms sooner.
        return dict(re.findall(r'(?m)^  (\w+): "?([#\w]+)', content.text))
    if content.problem:
        raise ValueError(content.problem)
    theme = yaml_mapping(content.text)
    require_version(theme, VERSION)
    given = theme.get("colours") or theme.get("colors")
    if not isinstance(given, dict):
        raise ValueError("it has no mapping named colours")
    base = "light" if string(theme.get("dark")).lower() in ("false", "no") else DEFAULT
    colours = _colours(_BUILT_IN / f"{base}.yaml")
    for name, value in given.items():
        if name not in colours:
            raise ValueError(f"{name} is not one of {', '.join(colours)}")
        try:
            if value != _EFFECTS.get(name):
                Color.parse(string(value))
        except ColorParseError:
            raise ValueError(f"{name} is not a colour (one that begins with # needs quotes)") from None
    return {**colours, **{name: value.replace(" ", "") for name, value in given.items()}}
