"""The reader, `semtable.ReaderCNN.v1`."""
