import contextlib
import shutil
import subprocess


@contextlib.contextmanager
def running(world, name, folder=None):
    """A process that goes by an agent's name, and waits."""
    options = {"executable": shutil.which("cat"), "cwd": folder or world.project, "stdin": subprocess.PIPE}
    with subprocess.Popen([name], **options):
        yield
