"""The `command` detector: data rules over a shell command that is about to run."""

from immunize_commandguard.detector import CommandDetector

__all__ = ["CommandDetector"]
