"""The long jobs behind `semtable predict`, `srl` and `index`."""
