"""What immunize does inside any assistant: capture failures, run guards and give the index."""
