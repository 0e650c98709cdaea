"""Says why a pretrained model did not load, from the errors that its libraries wrap in others."""

import errno
import json
import os
import socket
import ssl
from collections.abc import Iterator

from safetensors import SafetensorError


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def _known(error: BaseException, folder: str) -> str | None:
    from huggingface_hub.errors import HFValidationError, OfflineModeIsEnabled

    status = getattr(getattr(error, "response", None), "status_code", None)
    # The hub's client is httpx in some versions and httpx2 in others, with the same names.
    kinds = {kind.__name__ for kind in type(error).__mro__}
    if isinstance(error, OfflineModeIsEnabled):
        return "It is not on disk, and offline mode is on. Unset HF_HUB_OFFLINE to download it."
    if isinstance(error, HFValidationError):
        return "There is no such folder, and that is no model's name."
    if status in (401, 403):
        return f"The model hub refused it ({status}). Check its name, HF_TOKEN and any proxy."
    if status == 404:
        return "The model hub has no such model (404), and there is no such folder."
    if status is not None:
        return f"The model hub answered {status}. Try again later."
    if isinstance(error, ssl.SSLError):
        return (
            f"TLS to the model hub failed: {error}. If a proxy signs with its own certificate, "
            "name that file in SSL_CERT_FILE."
        )
    # Downloads run in Rust, whose errors keep only the system's words.
    if any(os.strerror(code) in str(error) for code in (errno.ENOSPC, errno.EDQUOT)):
        return f"The disk that holds {folder} is full. Free some space, or set HF_HOME."
    if isinstance(error, SafetensorError | json.JSONDecodeError | UnicodeDecodeError):
        return f"A file of it is damaged ({error}). Delete {folder}, and fetch the model again."
    if "ProxyError" in kinds:
        return f"The proxy refused the connection to the model hub: {error}."
    if "TransportError" in kinds or isinstance(error, ConnectionError | socket.gaierror):
        said = str(error).rstrip(".") or "no answer"
        return f"The model hub cannot be reached: {said}. Check the network."
    return None


def find_cause(error: BaseException, folder: str) -> str:
    """The innermost cause that is known, and what to do. `folder` is where the model is kept."""
    known = (_known(each, folder) for each in reversed(list(_chain(error))))
    first_line = str(error).strip().partition("\n")[0] or type(error).__name__
    return next(filter(None, known), f"{first_line.rstrip('.')}.")
