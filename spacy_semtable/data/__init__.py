"""Question files, public sets, and their conversion to Docs."""
