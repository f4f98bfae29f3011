"""A user's tool. The model sees the function's name, docstring and parameters."""

# A real one would ask a database or a service.
_REGISTER = {"若手農業者研修助成": {"登録番号": "M-0412", "応募締切": "2027年3月31日"}}


def look_up_grant(title: str) -> dict[str, str]:
    """Look a grant up in the foundation's register, by its exact title. Gives its number and deadline."""
    if title not in _REGISTER:
        return {"status": "error", "message": "No grant has this title. Give it exactly as the record does."}
    return _REGISTER[title]
