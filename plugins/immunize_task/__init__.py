"""Managed tasks: a plan, a confirmed scope, and "done" only on evidence."""

__all__: list[str] = []
