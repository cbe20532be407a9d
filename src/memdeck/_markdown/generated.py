"""What says that a whole file is generated, and from which sources."""

import re

from .document import Block, Document, Kind
from .markers import SOURCE_COMMENT, comments_in, markers

# Each of these speaks of its own file. "Do not edit generated files in src/" speaks of others.
_HANDS_OFF = r"(?:do not|don't|never) (?:edit|modify)(?= this| by hand| manually| directly|\s*[^\w\s]|\s*\Z)|overwrit"
_GENERATED = (
    r"(?<!originally )(?<!initially )(?:auto(?:matically)?[- ]?generated(?! (?!by|from|file\b|and|at|on|do)\w)"
    r"|generated (?:by(?! /init)|from|file\b))|@generated|自[动動]生成|자동 생성"
    r"|(?:generado|gerado|généré|generato) automat|automatisch generiert|сгенерирован"
)
_GENERATED_COMMENT = re.compile(f"(?i){_GENERATED}|{_HANDS_OFF}|file is managed by|changes will be lost")
_GENERATED_PROSE = re.compile(
    rf"(?is)\W*(?=.*(?:generated|built by|managed by))(?=.*(?:{_HANDS_OFF}|do not edit it|instead))(?:[\w.]+\W+)??"
    rf"(?:this (?:file|document) (?:is|was|has been)|{_GENERATED}|generated\W+{_HANDS_OFF}|{_HANDS_OFF})"
)
_ABOUT_A_PART = re.compile(r"(?i)\b(?:section|block|table|list|line|lines|below)\b")
_PATH = re.compile(r"[\w.*/-]*(?:\.mdc?\b|/(?![\w.*-]))")
_HEADER_BLOCKS = 5


def generators_header(document: Document) -> Block | None:
    """What says, at the top of the file, that all of it is generated."""
    pairs = markers(document).pairs
    for block in document.blocks[:_HEADER_BLOCKS]:
        if any(pair.opening.start <= block.start for pair in pairs):
            break
        text = block.text[:1000]
        if block.kind is Kind.MARKUP:
            is_header = _GENERATED_COMMENT.search(text) or re.match(r"<!--\s*Source: \.ruler/", text)
            if is_header and (not _ABOUT_A_PART.search(text) or "this file" in text.lower()):
                return block
        elif block.kind in (Kind.PARAGRAPH, Kind.HEADING) and _GENERATED_PROSE.match(
            document.unbroken_text(block)[:1000]
        ):
            return block
    return None


def named_sources(document: Document) -> list[str]:
    """The files, patterns and folders that a generated file says it is made from."""
    header = generators_header(document)
    if header is None:
        return []
    comments = comments_in(document)
    top = [header, *(block for block in document.blocks[:_HEADER_BLOCKS] if block in comments)]
    names = [match[1] for comment in comments if (match := SOURCE_COMMENT.fullmatch(comment.text))]
    return list(dict.fromkeys(names + [name for block in top for name in _PATH.findall(document.unbroken_text(block))]))
