"""Writers for regex and SQL engines, which serve no one crawler."""
