"""The benchmark's suites, one to a puzzle, and the harness that they share."""
