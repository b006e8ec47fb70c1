"""Lessons: what a project knows and no guard can express. See docs/memory.md."""

from immunize_memory._lesson import Lesson
from immunize_memory._memory import Memory
from immunize_memory._recall import Recall

__all__ = ["Lesson", "Memory", "Recall"]
