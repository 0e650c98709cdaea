"""Words, stems and sentences in plain text."""
