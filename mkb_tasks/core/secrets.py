"""Keep keys and tokens out of the files that we write."""

import re
from collections.abc import Mapping
from typing import Any

SECRET_NAME = re.compile(
    r"(^|[_-])(api|auth|access|hf|hub|bearer|session)[_-]?token$|^token$|key$|secret|passw|credential|auth|header",
    re.IGNORECASE,
)
URL_SECRETS = re.compile(r"(?<=://)[^/\s]*@|\?\S*$")


def without_secrets(value: Any) -> Any:
    """A copy of settings without secret entries, and without the credentials and query of any URL."""
    if isinstance(value, Mapping):
        return {
            key: without_secrets(entry) for key, entry in value.items() if not SECRET_NAME.search(str(key))
        }
    if isinstance(value, list | tuple):
        return [without_secrets(entry) for entry in value]
    return URL_SECRETS.sub("", value) if isinstance(value, str) and "://" in value else value
