"""Noticing that a page of settings is older than the settings, which saving it would undo."""

from hashlib import sha256
from typing import Any

from django import forms


class SeenForm(forms.Form):
    """Carries a digest of the initial values that its page had."""

    seen = forms.CharField(label="", widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        stored = sorted((name, self.plain(name, value)) for name, value in self.initial.items())
        self.fields["seen"].initial = sha256(repr(stored).encode()).hexdigest()[:16]

    def plain(self, name: str, value: Any) -> list[str]:
        value = self.fields[name].prepare_value(value) if name in self.fields else value
        return sorted(map(str, value if isinstance(value, list) else [value]))

    def is_stale(self) -> bool:
        """One that was sent twice is not, since it changes nothing."""
        is_old = bool(self.data.get("seen")) and "seen" in self.changed_data
        return is_old and len(self.changed_data) > 1
