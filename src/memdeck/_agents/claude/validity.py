"""The values that make Claude Code ignore a whole settings file. Each key was tried with every type of value.

An invalid value under a key that is not listed here may void a file without memdeck knowing.
"""

from collections.abc import Callable, Iterator
from typing import Any

from ..._text.structured import lookup

_FLAGS = """
agentPushNotifEnabled alwaysThinkingEnabled autoCompactEnabled autoDreamEnabled autoMemoryEnabled autoScrollEnabled
awaySummaryEnabled disableAllHooks fastMode includeCoAuthoredBy includeGitInstructions prefersReducedMotion
promptSuggestionEnabled respectGitignore sandbox.allowUnsandboxedCommands sandbox.autoAllowBashIfSandboxed
sandbox.enabled showClearContextOnPlanAccept showThinkingSummaries showTurnDuration spinnerTipsEnabled
syntaxHighlightingDisabled terminalProgressBarEnabled terminalTitleFromRename todoFeatureEnabled verbose voiceEnabled
"""
_FLAGS_OR_NULL = """
allowManagedHooksOnly disableSkillShellExecution enableAllProjectMcpServers fileCheckpointingEnabled
remoteControlAtStartup skipAutoPermissionPrompt skipDangerousModePermissionPrompt skipWebFetchPreflight
useAutoModeDuringPlan
"""
_TEXTS = """
$schema advisorModel agent apiKeyHelper attribution.commit attribution.pr autoMemoryDirectory awsAuthRefresh
awsCredentialExport gcpAuthRefresh language minimumVersion model modelOverrides.* otelHeadersHelper outputStyle
plansDirectory prUrlTemplate
"""
_LISTS = """
allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements fallbackModel
permissions.additionalDirectories sandbox.excludedCommands sandbox.filesystem.denyRead sandbox.network.allowedDomains
worktree.sparsePaths worktree.symlinkDirectories
"""
_OBJECTS = """
autoMode enabledPlugins env modelOverrides permissions pluginConfigs pluginConfigs.* sandbox sandbox.filesystem
sandbox.network skillOverrides voice worktree
"""
_MODES = "acceptEdits auto bypassPermissions default dontAsk manual plan"

Check = tuple[str, Callable[[Any], bool]]  # What the value has to be, and whether it is.


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _is_command(value: Any) -> bool:
    return lookup(value, "type") == "command" and isinstance(value.get("command"), str)


def _one_of(words: str) -> Check:
    return f"one of {', '.join(words.split())}", lambda value: value in words.split()


_CHECKS: dict[str, Check] = {
    _FLAGS: ("true or false", lambda value: isinstance(value, bool)),
    _FLAGS_OR_NULL: ("true or false", lambda value: value is None or isinstance(value, bool)),
    _TEXTS: ("a string", lambda value: isinstance(value, str)),
    _OBJECTS: ("an object", lambda value: isinstance(value, dict)),
    "attribution": ("an object", lambda value: isinstance(value, dict | bool)),
    _LISTS: ("a list of strings", _is_texts),
    "enabledPlugins.*": ("true or false", lambda value: isinstance(value, bool | list)),
    "statusLine.padding": ("a number", lambda value: type(value) in (int, float)),
    "disabledMcpjsonServers enabledMcpjsonServers forceLoginOrgUUID": (
        "a string or a list of strings",
        lambda value: isinstance(value, str) or _is_texts(value),
    ),
    "permissions.allow permissions.ask permissions.deny": ("a list", lambda value: isinstance(value, list)),
    "cleanupPeriodDays skillListingMaxDescChars": (
        "a whole number above 0",
        lambda value: type(value) in (int, float) and value > 0 and value % 1 == 0,
    ),
    "feedbackSurveyRate skillListingBudgetFraction": (
        "a number from 0 to 1",
        lambda value: type(value) in (int, float) and 0 <= value <= 1,
    ),
    "fileSuggestion statusLine": ('an object with "type": "command" and a "command"', _is_command),
    "spinnerVerbs": (
        'an object with a "mode" and "verbs"',
        lambda value: lookup(value, "mode") in ("append", "replace") and _is_texts(value.get("verbs")),
    ),
    "autoUpdatesChannel": _one_of("latest rc stable"),
    "defaultShell": _one_of("bash powershell"),
    "permissions.defaultMode": _one_of(_MODES),
    "permissions.disableBypassPermissionsMode": _one_of("disable"),
    "skillOverrides.*": _one_of("name-only off on user-invocable-only"),
    "tui": _one_of("default fullscreen"),
}


def invalid_values(settings: dict[str, Any]) -> Iterator[tuple[list[str], str]]:
    """For each: its keys, and what is wrong."""
    for names, (wanted, is_valid) in _CHECKS.items():
        for name in names.split():
            *above, last = name.split(".")
            parent = lookup(settings, *above)
            for key in parent if isinstance(parent, dict) else ():
                if last in (key, "*") and not is_valid(parent[key]):
                    yield [*above, key], f"{'.'.join([*above, key])} is not {wanted}"


def require_valid(settings: dict[str, Any]) -> None:
    """Raises ValueError with the cause."""
    for _, cause in invalid_values(settings):
        raise ValueError(cause)
