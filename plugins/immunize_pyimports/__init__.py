"""The `python-imports` detector: imports that nothing in or around the project provides."""

from immunize_pyimports.detector import PythonImportsDetector

__all__ = ["PythonImportsDetector"]
