"""The pages, drawn from what the API's functions return."""
