"""The lexical model, `semtable.RoleCNN.v1`."""
