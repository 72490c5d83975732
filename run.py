"""Run a command in the project's own environment, setting that up first if needed.

    python run.py kmeans lab
    python run.py --group dev pytest

Needs only Python. The arguments go to `uv run`, which keeps `.venv` in step with
pyproject.toml. uv itself lives in `.uv`, because many systems forbid pip outside a venv.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
UV_HOME = PROJECT / ".uv"
PROGRAMS, SUFFIX = (UV_HOME / "Scripts", ".exe") if os.name == "nt" else (UV_HOME / "bin", "")
UV = PROGRAMS / f"uv{SUFFIX}"


def install_uv() -> None:
    print("Menyiapkan lingkungan Python. Hanya kali pertama ini yang memerlukan internet.")
    venv.create(UV_HOME, with_pip=True)
    python = PROGRAMS / f"python{SUFFIX}"
    if subprocess.call([python, "-m", "pip", "install", "--quiet", "uv"]):
        sys.exit("Pemasangan gagal. Periksa sambungan internet, lalu ulangi perintah yang sama.")


def main() -> int:
    if not UV.exists():
        install_uv()
    # Compiling at installation spares the first notebook cell several seconds.
    first_time = [] if (PROJECT / ".venv").exists() else ["--compile-bytecode"]
    process = subprocess.Popen([UV, "run", *first_time, "--project", PROJECT, *sys.argv[1:]])
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            continue  # The command got Ctrl+C too, and JupyterLab asks before it quits.


if __name__ == "__main__":
    sys.exit(main())
