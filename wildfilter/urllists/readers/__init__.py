"""One reader for each kind of list. Each has `read(file: ListFile)`, which yields batches."""
