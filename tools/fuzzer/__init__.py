"""A seeded mutation fuzzer for the extension. tools/fuzz runs it."""
