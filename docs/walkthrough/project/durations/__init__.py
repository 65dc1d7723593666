def show(seconds: int) -> str:
    return f"{seconds}s"
