"""Where tools that memdeck does not otherwise know keep a project's instructions: a file, or a folder of them."""

RULES_OF_OTHER_TOOLS = {
    ".amazonq/rules": "Amazon Q",
    ".augment/rules": "Augment",
    ".clinerules": "Cline",
    ".continue/rules": "Continue",
    ".goosehints": "Goose",
    ".junie/guidelines.md": "Junie",
    ".kilocode/rules": "Kilo Code",
    ".kiro/steering": "Kiro",
    ".roo/rules": "Roo Code",
    ".rules": "Zed",
    ".windsurf/rules": "Windsurf",
    ".windsurfrules": "Windsurf",
    "AGENT.md": "Amp",
    "CONVENTIONS.md": "Aider",
    "CRUSH.md": "Crush",
    "WARP.md": "Warp",
}
