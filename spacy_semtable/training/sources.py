"""A workflow's first step: finds or fetches its corpus, and records it in a manifest."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pooch

from .._stored import check_version, replacing
from .download import check_content, download, read_assets
from .propbank.convert import convert_archives
from .upstream.qa import convert_upstream

_VERSION = 1
_OWN = ("train.jsonl", "dev.jsonl")
_HOTPOT = ("hotpot-train.json", "hotpot-dev.json")
_MIX = {"2wiki": "2wiki-train.json", "xquad": "xquad.json", "qed": "qed.json"}
_SRL = ("ewt-train.jsonl", "ewt-dev.jsonl", "ewt-test.jsonl", "masc.jsonl", "rolesets.json")


@dataclass(frozen=True)
class Sources:
    """`name` is "sample", "hotpotqa" or a folder. `extra` has the sets to mix into training."""

    name: str
    train: list[Path]
    dev: list[Path]
    extra: dict[str, Path]


def _write(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def _write_manifest(path: Path, name: str, **files: Any) -> None:
    manifest = {"version": _VERSION, "name": name, **files}
    _write(path, json.dumps(manifest, indent=2).encode() + b"\n")


def _entry(path: Path) -> dict[str, str]:
    return {"path": str(path.resolve()), "sha256": pooch.file_hash(str(path))}


def _splits(folder: Path) -> tuple[list[Path], list[Path]]:
    for train, dev in (_HOTPOT, _OWN):
        if (folder / train).is_file() and (folder / dev).is_file():
            return [folder / train], [folder / dev]
    raise OSError(
        f"No corpus at '{folder}'. Set --vars.corpus to sample, hotpotqa, or a folder with "
        f"{' and '.join(_HOTPOT)}, or with {' and '.join(_OWN)}."
    )


def _extra(name: str, folder: Path | None, project: Path) -> Path:
    if folder and (folder / _MIX[name]).is_file():
        return folder / _MIX[name]
    asset = read_assets(project, name)[0]
    data = convert_upstream(name, download(asset))
    check_content(asset, {_MIX[name]: data})
    path = asset.dest.parent / "converted" / _MIX[name]
    _write(path, data)
    return path


def fetch_questions(corpus: str, project: Path, manifest: Path, mix: bool) -> None:
    """`corpus` is "sample", "hotpotqa" or a folder. `mix` adds the other training sets."""
    folder = None
    if corpus == "hotpotqa":
        print("Corpus: the full HotpotQA, distractor setting.", flush=True)
        train = [download(asset) for asset in read_assets(project, "hotpotqa-train")]
        dev = [download(asset) for asset in read_assets(project, "hotpotqa-dev")]
    elif corpus == "sample":
        train, dev = _splits(project / "assets" / "sample")
        print(
            "Corpus: the small, model-labelled sample. It only shows that the workflow runs.\n"
            "For real results, add --vars.corpus hotpotqa or --vars.corpus FOLDER."
        )
    else:
        folder = Path(corpus).expanduser()
        train, dev = _splits(folder)
        print(f"Corpus: {train[0].name} and {dev[0].name} in {folder}.")
    extra = {}
    if mix:
        extra = {name: _extra(name, folder, project) for name in _MIX}
        extra["manuals"] = project / "assets" / "manuals.jsonl"
        print(f"Mixed with: {', '.join(map(str, extra.values()))}.")
    _write_manifest(
        manifest,
        corpus,
        train=[_entry(path) for path in train],
        dev=[_entry(path) for path in dev],
        extra={name: _entry(path) for name, path in extra.items()},
    )


def read_manifest(manifest: Path) -> Sources:
    """What `fetch_questions` found."""
    try:
        found = json.loads(manifest.read_bytes())
        check_version(str(manifest), found["version"], _VERSION)
        return Sources(
            found["name"],
            [Path(entry["path"]) for entry in found["train"]],
            [Path(entry["path"]) for entry in found["dev"]],
            {name: Path(entry["path"]) for name, entry in found["extra"].items()},
        )
    except (FileNotFoundError, json.JSONDecodeError, KeyError, TypeError):
        raise ValueError(
            f"{manifest} is missing or damaged. Run the workflow from its first step."
        ) from None


def _srl_files(corpus: str, project: Path) -> dict[str, bytes]:
    if corpus == "public":
        print("Corpus: PropBank's EWT and MASC, from their public repositories.", flush=True)
        assets = read_assets(project, "srl")
        files = convert_archives([download(asset, "srl_corpus") for asset in assets])
        for asset in assets:
            check_content(asset, files, "srl_corpus")
        return files
    folder = Path(corpus).expanduser()
    if (folder / _SRL[0]).is_file():
        print(f"Corpus: the converted PropBank files in {folder}.")
        return {name: (folder / name).read_bytes() for name in _SRL if (folder / name).is_file()}
    if archives := sorted(folder.glob("*.tar.gz")):
        print(f"Corpus: the upstream archives in {folder}.", flush=True)
        return convert_archives(archives)
    raise OSError(
        f"No corpus at '{folder}'. Set --vars.srl_corpus to public, or to a folder with "
        f"{_SRL[0]} or with the .tar.gz archives that project.yml names."
    )


def fetch_srl(corpus: str, project: Path, output: Path) -> None:
    """`corpus` is "public", or a folder with converted files or with upstream archives."""
    files = _srl_files(corpus, project)
    for name in _SRL:
        if name in files:
            _write(output / name, files[name])
        else:
            # One left by an earlier corpus would be trained on.
            (output / name).unlink(missing_ok=True)
    entries = {name: _entry(output / name) for name in files}
    _write_manifest(output / "manifest.json", corpus, files=entries)
    print(f"Files: {', '.join(files)}.")
