def ask() -> None:
    pass
