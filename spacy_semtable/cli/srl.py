def srl() -> None:
    pass
