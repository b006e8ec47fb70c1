"""Emitters that put the guards into a project's own test suite: JavaScript, Go and Rust."""
