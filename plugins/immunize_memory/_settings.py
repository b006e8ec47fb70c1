"""The `[memory]` table of the configuration."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from immunize_core import ImmunizeError
from immunize_memory._lesson import domain_names, text_list


class Settings(NamedTuple):
    """Each default gives its key's type, and a float lies between 0 and 1."""

    budget: int = 400
    max_hot: int = 15
    hot_days: int = 30
    hot_count: int = 3
    hot_effectiveness: float = 0.7
    proven_days: int = 180
    learning_rate: float = 0.2
    duplicate_similarity: float = 0.75
    min_pattern_length: int = 20
    auto_add_threats: bool = True
    auto_add_strategies: bool = True
    prune_effectiveness: float = 0.2
    prune_count: int = 5
    max_antibodies: int = 500
    max_strategies: int = 300
    archive_days: int = 180
    archive_effectiveness: float = 0.3
    critical_penalty: int = 20
    warning_penalty: int = 10
    info_penalty: int = 5
    first_pass_score: int = 70
    hook_lessons: int = 3
    domains: Mapping[str, list[str]] = {}


def read_settings(table: Mapping[str, Any]) -> Settings:
    try:
        return Settings(**{key.lower(): _checked(key.lower(), v) for key, v in table.items()})
    except ImmunizeError as error:
        raise ImmunizeError(f"config.toml, [memory]: {error}") from None


def _checked(key: str, value: object) -> Any:
    if key not in Settings._fields:
        raise ImmunizeError(f"unknown key {key!a}; the keys are {', '.join(Settings._fields)}")
    if key == "domains":
        return _keywords(value)
    shape = type(Settings._field_defaults[key])
    if shape is bool and isinstance(value, bool):
        return value
    if isinstance(value, int | float) and not isinstance(value, bool) and value >= 0:  # noqa: SIM102
        if (shape is float and value <= 1) or shape is type(value) is int:
            return value
    expected = {bool: "true or false", int: "a whole number, 0 or more", float: "0 to 1"}[shape]
    raise ImmunizeError(f"{key}: expected {expected}, not {value!a:.60}")


def _keywords(table: object) -> dict[str, list[str]]:
    if not isinstance(table, dict):
        raise ImmunizeError('domains: expected a table, such as legal = ["contract", "clause"]')
    return {
        name: [word for item in text_list(f"domains.{key}", value) for word in item.split(",")]
        for key, value in table.items()
        for name in domain_names(key)
    }
