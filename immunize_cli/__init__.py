"""The `immunize` command: parses arguments, calls the SDK and prints."""
