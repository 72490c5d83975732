"""Starting the process for students' code: inside bubblewrap, or bare if the lecturer says so."""

import os
import platform
import shutil
import struct
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from errno import EPERM
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from kmeans_lib.questions import runner

Child = subprocess.Popen[bytes]
PYTHON = Path(sys.executable).resolve()
RUNNER, NUMPY = Path(runner.__file__).parent, Path(np.__file__).parent.resolve()
# The folders of NumPy and the runner are on the path only until those two are loaded.
# Nothing that loading makes is garbage, and looking for some would take a tenth of the time.
BOOT = """
import gc, sys
gc.disable()
own, sys.path = sys.path, sys.path + sys.argv[1:]
from runner.child import serve
sys.path = own
gc.freeze()
gc.enable()
serve({limits})
"""
ENVIRONMENT = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
# Each system call that is refused, with its number on x86-64 and on ARM64.
REFUSED_CALLS = {
    # New processes and threads
    **{"clone": (56, 220), "clone3": (435, 435), "fork": (57, None), "vfork": (58, None)},
    # The network, once more
    **{"socket": (41, 198), "socketpair": (53, 199), "io_uring_setup": (425, 425)},
    # Memory that the limit on the address space does not count
    **{"memfd_create": (319, 279), "memfd_secret": (447, 447), "shmget": (29, 194)},
    **{"msgget": (68, 186), "semget": (64, 190)},
    # New rights, other processes, and the lecturer's key ring
    **{"unshare": (272, 97), "ptrace": (101, 117)},
    **{"add_key": (248, 217), "request_key": (249, 218), "keyctl": (250, 219)},
}
ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}  # column above, audit code


@dataclass(frozen=True)
class Limits:
    """For one answer. A right one takes under a second and 100 MB."""

    cpu_seconds: float = 10
    wall_seconds: float = 120
    memory_bytes: int = 2**30
    scratch_bytes: int = 2**24
    output_bytes: int = 2**23
    processes: int = 8  # without the sandbox, in which none can be started


@contextmanager
def bare(limits: Limits) -> Iterator[Child]:
    """A fresh interpreter with all of the lecturer's rights. This works on any system."""
    needed = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        yield _start(_python(RUNNER.parent, {}), {**needed, **ENVIRONMENT}, cwd=scratch)


@contextmanager
def sandboxed(limits: Limits) -> Iterator[Child]:
    rlimits = {"RLIMIT_AS": limits.memory_bytes, "RLIMIT_NOFILE": 64, "RLIMIT_CORE": 0}
    # Without /proc, a relocatable Python cannot find the libraries beside it.
    environment = {**ENVIRONMENT, "LD_LIBRARY_PATH": str(PYTHON.parents[1] / "lib")}
    with tempfile.TemporaryFile(buffering=0) as rules:
        rules.write(_system_call_filter())
        rules.seek(0)
        command = [
            shutil.which("bwrap") or "bwrap",
            *("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"),
            *("--seccomp", str(rules.fileno())),
            *("--size", str(limits.scratch_bytes), "--tmpfs", "/scratch", "--chdir", "/scratch"),
            *_mounts(),
            *_python(Path("/kit"), rlimits),
        ]
        yield _start(command, environment, pass_fds=[rules.fileno()])


def obstacle() -> str:
    """Why the sandbox cannot even be tried here, if it cannot."""
    if sys.platform != "linux" or platform.machine() not in ARCHITECTURES:
        return "sandbox hanya tersedia di Linux, termasuk WSL2"
    return "" if shutil.which("bwrap") else "bubblewrap belum terpasang"


def _python(kit: Path, rlimits: dict[str, int]) -> list[str]:
    boot = BOOT.format(limits=rlimits)
    return [str(PYTHON), "-S", "-P", "-B", "-X", "utf8", "-c", boot, str(NUMPY.parent), str(kit)]


def _start(command: list[str], environment: dict[str, str], **options: Any) -> Child:
    pipe = subprocess.PIPE
    return subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, **options
    )


@cache
def _mounts() -> list[str]:
    """The interpreter, its libraries, and of all installed packages NumPy alone. Read-only."""
    roots = [Path("/usr"), PYTHON.parents[1], Path(sys.base_prefix)]
    wanted = [root / name for root in roots for name in ("lib", "lib64")]
    wanted += [Path(sysconfig.get_path("stdlib")), Path("/lib"), Path("/lib64")]
    folders = sorted({path.resolve() for path in wanted if path.is_dir()})
    packages = sorted({p.resolve() for f in folders for p in f.glob("python*/*-packages")})
    files = [PYTHON, NUMPY, NUMPY.with_name("numpy.libs"), "/etc/ld.so.cache", "/etc/alternatives"]
    mounts = [
        *(("--ro-bind", folder, folder) for folder in folders),
        *(("--symlink", p.resolve(), p) for p in (Path("/lib"), Path("/lib64")) if p.is_symlink()),
        *(("--tmpfs", folder) for folder in packages),
        *(("--ro-bind-try", path, path) for path in files),
        ("--ro-bind", RUNNER, "/kit/runner"),
        *(("--dev-bind", device, device) for device in ("/dev/null", "/dev/urandom")),
        *(("--remount-ro", folder) for folder in [*packages, "/"]),
    ]
    return [str(word) for mount in mounts for word in mount]


def _system_call_filter() -> bytes:
    """A seccomp program. A jump counts the instructions that it skips."""
    column, architecture = ARCHITECTURES[platform.machine()]
    numbers = [pair[column] for pair in REFUSED_CALLS.values() if pair[column] is not None]
    load, if_equal, if_at_least, give = 0x20, 0x15, 0x35, 0x06
    allow, refuse, other_abi = 0x7FFF0000, 0x00050000 | EPERM, 0x40000000
    program = [
        (load, 0, 0, 4),
        (if_equal, 0, len(numbers) + 3, architecture),
        (load, 0, 0, 0),
        (if_at_least, len(numbers) + 1, 0, other_abi),
        *((if_equal, len(numbers) - i, 0, number) for i, number in enumerate(numbers)),
        (give, 0, 0, allow),
        (give, 0, 0, refuse),
    ]
    return b"".join(struct.pack("HBBI", *instruction) for instruction in program)
