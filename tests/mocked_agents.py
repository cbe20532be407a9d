"""Point a real agent at a mock model. Each returns the arguments that start it, and those that resume its chat."""

import json

from record_gemini import OFFLINE
from world import write

from memdeck._text.structured import as_toml

PROMPT = "Greetings"


def claude(world, address):
    state = {"hasCompletedOnboarding": True, "customApiKeyResponses": {"approved": ["unused"]}}
    state["projects"] = {str(world.project): {"hasTrustDialogAccepted": True}}
    write(world.home / ".claude.json", json.dumps(state))
    write(world.home / ".claude/settings.json", "{}\n")
    world.variables |= {"ANTHROPIC_API_KEY": "unused", "ANTHROPIC_BASE_URL": address}
    world.variables |= {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1"}
    return [], ["--continue", "-p", PROMPT]


def gemini(world, address):
    settings = {**OFFLINE, "security": {"auth": {"selectedType": "gemini-api-key"}}}
    write(world.gemini / "settings.json", f"// Mine.\n{json.dumps(settings)}")
    world.variables |= {"GEMINI_API_KEY": "unused", "GOOGLE_GEMINI_BASE_URL": address}
    return ["-m", "gemini-2.5-flash"], ["-m", "gemini-2.5-flash", "--resume", "latest", "-p", PROMPT]


def codex(world, address):
    settings = {
        "model_provider": "mock",
        "model_providers": {"mock": {"name": "Mock", "base_url": f"{address}/v1"}},
        "chatgpt_base_url": address,
        "check_for_update_on_startup": False,
        "analytics": {"enabled": False},
        "features": dict.fromkeys(("plugins", "remote_plugin", "apps", "daemon_auto_start"), False),
        "projects": {str(world.project): {"trust_level": "trusted"}},
    }
    write(world.home / ".codex/config.toml", as_toml(settings))
    return ["--no-alt-screen", "--no-daemon"], ["exec", "resume", "--last", PROMPT]
