"""The `sqlite` and `json` stores."""
