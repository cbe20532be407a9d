"""Time a terminal app in a real pty (Linux, standard library only).

Launch: from spawn until the marker appears in the output. Pick a marker drawn in
one style on one line, since escape codes may split anything else.
Key: from writing it until the last byte before `quiet` seconds of silence,
so switch off blinking cursors and clocks. CPU time is steadier than wall time.
"""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
import time
from statistics import median


def cpu(pid):
    """CPU seconds of all threads of a process (Linux per-process CPU clock)."""
    return time.clock_gettime((~pid << 3) | 2)


def read(fd, timeout):
    if not select.select([fd], [], [], max(timeout, 0))[0]:
        return b""
    try:
        return os.read(fd, 1 << 16)
    except OSError as error:
        raise RuntimeError("the app exited") from error


def settle(fd, quiet):
    """Drain output; return the time of its last byte."""
    last = time.perf_counter()
    deadline = last + 30
    while read(fd, quiet):
        last = time.perf_counter()
        if last > deadline:
            raise TimeoutError("the app never stops painting")
    return last


def wait_until_idle(pid, fd):
    """Let background work end, so that it is not billed to the first keys."""
    for _ in range(100):
        before = cpu(pid)
        settle(fd, 0.3)
        if cpu(pid) - before < 0.03:
            return
    raise TimeoutError("the app never goes idle")


def read_until(fd, marker, timeout):
    seen, deadline = b"", time.perf_counter() + timeout
    while marker.encode() not in seen:
        if (left := deadline - time.perf_counter()) <= 0:
            raise TimeoutError(f"no {marker!r} within {timeout} s")
        seen = seen[-4096:] + read(fd, left)


def idle_percent(pid, seconds):
    before = cpu(pid)
    time.sleep(seconds)
    return (cpu(pid) - before) / seconds * 100


def measure(
    command,
    env,
    marker="READY",
    folder=None,
    later="",  # A second marker, for what arrives after the first paint.
    prelude="",
    until="",
    keys="",
    timed="",
    is_patient=True,
    idle=0,
    quiet=0.15,
    timeout=60,
):
    master, slave = pty.openpty()
    fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 120, 0, 0))
    env = {**env, "TERM": "xterm-256color", "COLORTERM": "truecolor"}
    start = time.perf_counter()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), slave)
    child = subprocess.Popen(command, cwd=folder, env=env, start_new_session=True, **streams)
    os.close(slave)
    try:
        read_until(master, marker, timeout)
        result = {
            "paint_ms": (time.perf_counter() - start) * 1e3,
            "paint_cpu_ms": cpu(child.pid) * 1e3,
        }
        if later:
            read_until(master, later, timeout)
            result["later_ms"] = (time.perf_counter() - start) * 1e3
        settle(master, 0.5 if is_patient else 0.1)
        if is_patient:
            wait_until_idle(child.pid, master)
        if prelude:
            sent = time.perf_counter()
            os.write(master, prelude.encode())
            read_until(master, until, timeout)
            result["prelude_ms"] = (time.perf_counter() - sent) * 1e3
            settle(master, 0.6)
            wait_until_idle(child.pid, master)
        firsts, walls, cpus = [], [], []
        for key in keys:
            before, sent = cpu(child.pid), time.perf_counter()
            os.write(master, key.encode())
            if not read(master, timeout):
                raise TimeoutError("the key painted nothing")
            first, last = time.perf_counter(), settle(master, quiet)
            if timed and key not in timed:  # It only leads back to where the timed key is pressed.
                wait_until_idle(child.pid, master)
                continue
            firsts.append((first - sent) * 1e3)
            walls.append((last - sent) * 1e3)
            cpus.append((cpu(child.pid) - before) * 1e3)
        if walls:
            result.update(key_ms=median(walls), key_max_ms=max(walls), key_cpu_ms=median(cpus))
            result["key_first_byte_ms"] = median(firsts)
        if idle:
            settle(master, 3)
            wait_until_idle(child.pid, master)
            result["idle_percent"] = idle_percent(child.pid, idle)
        with open(f"/proc/{child.pid}/status") as status:
            peak = next(line for line in status if line.startswith("VmHWM"))
        result["peak_rss_mb"] = int(peak.split()[1]) / 1024
        return result
    finally:
        child.kill()
        child.wait()
        os.close(master)
