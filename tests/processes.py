import contextlib
import shutil
import subprocess
import sys


@contextlib.contextmanager
def running(world, name, folder=None):
    """A process that goes by an agent's name, and waits."""
    if sys.platform == "win32":
        command, program = [f"{name}.exe"], shutil.which("cmd")
    else:
        command, program = [name], shutil.which("cat")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, executable=program, cwd=folder or world.project, **pipes) as process:
        process.stdin.write(b"\n")
        process.stdin.flush()
        process.stdout.read(1)  # It has started.
        yield
        process.kill()
