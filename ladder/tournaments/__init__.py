"""A tournament's file, plan and formats: no SQL and no clock."""
