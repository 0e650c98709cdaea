"""The page and the routes of `semtable serve`. It needs the extra `serve`."""
