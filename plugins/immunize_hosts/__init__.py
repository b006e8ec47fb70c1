"""One translator for each assistant, between its hook payloads and neutral events."""
