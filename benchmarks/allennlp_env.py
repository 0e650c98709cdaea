"""The Python 3.10 environment in which the real allennlp-models runs."""

import os
import shutil
import subprocess
from pathlib import Path

VARIABLE = "SEMTABLE_ALLENNLP_ENV"
REQUIREMENTS = ("allennlp-models==2.10.1", "numpy<1.24")


def reference_python(folder: Path) -> Path:
    """The Python of the environment that VARIABLE names, or else of one built in `folder`."""
    if ready := os.environ.get(VARIABLE):
        return Path(ready).absolute() / "bin" / "python"
    python, built = folder / "bin" / "python", folder / "built"
    if not built.exists():
        _create(folder)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *REQUIREMENTS], check=True)
        built.touch()
    return python


def _create(folder: Path) -> None:
    # pyenv puts a python3.10 on PATH that fails unless that version is selected.
    if shutil.which("python3.10") and not subprocess.run(["python3.10", "-c", ""]).returncode:
        command = ["python3.10", "-m", "venv", str(folder)]
    elif shutil.which("micromamba"):
        command = ["micromamba", "create", "-qy", "-p", str(folder), "-c", "conda-forge"]
        command += ["python=3.10", "pip"]
    else:
        raise OSError(
            "allennlp-models needs Python 3.10. Put python3.10 or micromamba on PATH, or set "
            f"{VARIABLE} to an environment that has {' and '.join(REQUIREMENTS)}."
        )
    subprocess.run(command, check=True)
