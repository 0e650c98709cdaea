"""The `semtable_support` pipe: facts and their reasons."""
