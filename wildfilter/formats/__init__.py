"""The `registry` of formats, a folder for each crawler, and what all formats are built from."""
