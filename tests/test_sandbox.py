"""What code can reach in the sandbox. Each probe also runs bare, to show that it would succeed.

The probes aim only at files and loopback sockets that the test itself made.
"""

import socket
import sys
from pathlib import Path
from threading import Event

import psutil
import pytest

from kmeans_lib.grading import sandbox
from kmeans_lib.grading.process import CRASHED, ENDLESS, GREEDY, Process
from kmeans_lib.grading.sandbox import Limits
from kmeans_lib.questions.runner.calling import Failure
from kmeans_lib.questions.runner.program import Piece
from tests.classes import needs_sandbox

pytestmark = needs_sandbox
SMALL = Limits(cpu_seconds=0.5, memory_bytes=400 * 2**20)
both_ways = pytest.mark.parametrize("launch", [sandbox.sandboxed, sandbox.bare])


def probe(launch, body, limits=SMALL):
    source = "def probe():\n    import os, sys\n    " + body.replace("\n", "\n    ")
    with Process(launch, limits, Event()) as process:
        return process.try_program("probe", [Piece(source)], [()])[0].result


def refused(body):
    result = probe(sandbox.sandboxed, body)
    return isinstance(result, Failure) and "Errno" in result.message


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_no_network(kind):
    with socket.socket(type=getattr(socket, kind)) as server:
        server.bind(("127.0.0.1", 0))
        if kind == "SOCK_STREAM":
            server.listen()
        server.setblocking(False)
        heard = server.accept if kind == "SOCK_STREAM" else lambda: server.recv(9)
        body = (
            f"import socket\nline = socket.socket(type=socket.{kind})\n"
            f"line.connect({server.getsockname()})\nreturn line.send(b'halo')"
        )
        assert refused(body)
        with pytest.raises(BlockingIOError):
            heard()
        assert probe(sandbox.bare, body) == 4
        assert heard()


def test_no_reading_or_writing_outside(tmp_path):
    (key := tmp_path / "kunci.txt").write_text("42", "utf-8")
    read, write = f"return open({str(key)!r}).read()", f"return open({str(key)!r}, 'w').write('0')"
    assert refused(read)
    assert refused(write)
    assert probe(sandbox.bare, read) == "42"
    assert probe(sandbox.bare, write) == 1


def test_it_sees_numpy_and_none_of_the_kit_or_the_other_packages():
    paths = [sandbox.NUMPY / "__init__.py", pytest.__file__, sandbox.__file__, __file__]
    body = f"return [os.path.exists(path) for path in {[*map(str, paths)]}]"
    assert probe(sandbox.sandboxed, body) == [True, False, False, False]
    assert probe(sandbox.bare, body) == [True] * 4


def test_only_the_scratch_folder_is_writable_and_it_is_small_and_private():
    folders = [
        "/",
        "/dev",
        "/kit/runner",
        sandbox.NUMPY,
        sandbox.NUMPY.parent,
        Path(sys.base_prefix),
    ]
    asked = f"return [os.access(path, os.W_OK) for path in {[*map(str, folders), '.']}]"
    assert probe(sandbox.sandboxed, asked) == [False] * len(folders) + [True]
    assert probe(sandbox.sandboxed, "return open('a', 'w').write('ab')") == 2
    assert probe(sandbox.sandboxed, "return os.listdir()") == []
    assert refused("for i in range(40):\n    open(str(i), 'wb', 0).write(bytes(2**20))")


@both_ways
def test_the_lecturers_environment_is_hidden(launch, monkeypatch):
    monkeypatch.setenv("SANDI_DOSEN", "rahasia")
    assert "rahasia" not in probe(launch, "return str(os.environ)")


def test_no_new_process_thread_or_uncounted_memory():
    assert refused("os.fork() or os._exit(0)")
    assert refused("import subprocess\nsubprocess.run([sys.executable, '-c', ''])")
    assert refused("os.memfd_create('a')")
    thread = "import threading\nthreading.Thread(target=int).start()\nreturn 1"
    assert "new thread" in probe(sandbox.sandboxed, thread).message
    assert probe(sandbox.bare, thread) == 1


def test_memory_is_capped_and_the_cap_cannot_be_raised():
    body = "import threading\nheld = np.ones(600 * 2**17)\nthreading.Event().wait(20)"
    assert "MemoryError" in probe(sandbox.sandboxed, body).message
    assert probe(sandbox.bare, body, Limits(memory_bytes=SMALL.memory_bytes)).message == GREEDY
    raised = "import resource\nresource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))"
    assert "not allowed" in probe(sandbox.sandboxed, raised).message


@both_ways
def test_time_and_output_are_limited(launch):
    wait = "import threading\nthreading.Event().wait({})\nreturn 1"
    assert probe(launch, "sum(range(10**10))").message == ENDLESS
    assert probe(launch, wait.format(1)) == 1  # waiting takes no CPU time
    assert probe(launch, wait.format(60), Limits(wall_seconds=4)).message == ENDLESS
    assert probe(launch, "return 'x' * 10**7").message == CRASHED


@both_ways
def test_nothing_is_left_running(launch):
    started = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(30)'])"
    with Process(launch, SMALL, Event()) as process:
        source = f"def probe():\n    import subprocess, sys\n    {started}"
        process.try_program("probe", [Piece(source)], [()])
        top = psutil.Process(process.start().pid)
        family = [top, *top.children(recursive=True)]
    assert len(family) > 1
    alive = psutil.wait_procs(family, timeout=3)[1]
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
