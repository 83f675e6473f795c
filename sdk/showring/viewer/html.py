"""HTML built so that text can only ever be text."""

from html import escape

_EMPTY_TAGS = {"img", "input", "meta", "link"}


class Html(str):
    """Markup that is safe as it stands."""

    def __html__(self) -> str:
        """Template engines look for this."""
        return self


def tag(name: str, /, *children: object, **attributes: object) -> Html:
    """An element. `aria_label=` is `aria-label`, `class_=` is `class`, and whatever is None or False is left out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{"" if value is True else escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    inside = "".join(
        child if isinstance(child, Html) else escape(str(child)) for child in children if child is not None
    )
    return Html(f"<{name}{written}>" if name in _EMPTY_TAGS else f"<{name}{written}>{inside}</{name}>")
