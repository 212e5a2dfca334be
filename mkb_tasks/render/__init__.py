"""Tables, charts and findings as HTML, Markdown, CSV and terminal output."""
