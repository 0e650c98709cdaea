"""Fetches the assets that project.yml declares, and checks them."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pooch
import srsly


@dataclass(frozen=True)
class Asset:
    """`content` has the digests of the files converted from it; `strict` enforces them."""

    url: str
    dest: Path
    sha256: str | None = None
    content: dict[str, str] = field(default_factory=dict)
    strict: bool = False


def read_assets(project: Path, group: str) -> list[Asset]:
    path = project / "project.yml"
    config: Any = srsly.read_yaml(path)
    assets = [
        Asset(
            entry["url"],
            project / entry["dest"],
            entry.get("sha256"),
            entry.get("content", {}),
            entry.get("strict", False),
        )
        for entry in config.get("assets", [])
        if entry.get("group") == group
    ]
    if not assets:
        raise ValueError(f"{path} has no asset with 'group: {group}'. Add one under 'assets'.")
    return assets


def download(asset: Asset, variable: str = "corpus", timeout: float = 30) -> Path:
    """Keep a file that is already right. `timeout` is the longest silence, in seconds.

    `variable` is the project's variable that takes a local folder, for errors to name.
    """
    downloader = pooch.HTTPDownloader(progressbar=True, chunk_size=1 << 16, timeout=timeout)
    advice = f"Try again, or use a local folder: --vars.{variable} FOLDER."
    try:
        # Pooch writes to a scratch file, which becomes `dest` only when whole and checked.
        pooch.retrieve(
            asset.url, asset.sha256, asset.dest.name, asset.dest.parent, downloader=downloader
        )
    except OSError as error:
        # A failed connection describes itself in several lines of nested exceptions.
        problem = error.strerror or "the connection failed, stalled or was cut"
        if (response := getattr(error, "response", None)) is not None:
            problem = f"the server answered {response.status_code}"
        raise OSError(f"Could not download {asset.url}: {problem}. {advice}") from None
    except ValueError:
        raise ValueError(f"{asset.url} does not have the expected SHA-256. {advice}") from None
    return asset.dest


def content_digest(name: str, data: bytes) -> str:
    """SHA-256 of a JSON or JSON Lines file, whatever its spacing and order of keys."""
    digest = hashlib.sha256()
    for value in data.splitlines() if name.endswith(".jsonl") else [data]:
        digest.update(json.dumps(json.loads(value), sort_keys=True).encode())
    return digest.hexdigest()


def check_content(asset: Asset, converted: dict[str, bytes], variable: str = "corpus") -> None:
    for name, expected in asset.content.items():
        if name in converted and content_digest(name, converted[name]) == expected:
            continue
        problem = f"{name}, made from {asset.dest}, is not the data that project.yml records."
        if asset.strict:
            raise ValueError(
                f"{problem} Delete the downloads and try again, or use a local folder: "
                f"--vars.{variable} FOLDER."
            )
        print(f"Warning: {problem} Results may differ from the published ones.")
