"""Runs each of `judge`'s tasks in its own process, so that a crash or a hang costs only that."""

import multiprocessing
import os
import signal
import threading
import time
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

from warpgauge._candidate import Contest, Task, Verdict, verdict_on

# A fork server that has imported PyTorch starts a worker ten times as fast as a new interpreter.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(["warpgauge._workers", "torch._dynamo", "triton"])

# An extension takes minutes to compile, which is no hang.
_TIMEOUTS_TO_COMPILE = 10


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os.killpg(0, signal.SIGKILL)


def _work(task: Task, steps: list[str], log: Path, answers: Connection) -> None:
    os.setsid()  # Its compilers end with it, and Ctrl-C reaches only the parent.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with log.open("ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    try:
        contest = Contest(task)
        answers.send(None)
        answers.send([getattr(contest, step)() for step in steps])
    except BaseException as error:
        traceback.print_exc()
        answers.send(verdict_on(error, task))


def _has_children(process: int) -> bool:
    with suppress(OSError):
        return any(file.read_text() for file in Path(f"/proc/{process}/task").glob("*/children"))
    return False


class Workers:
    def __init__(self, logs: Path) -> None:
        self._logs = logs
        self._is_stopping = False

    def stop(self) -> None:
        self._is_stopping = True

    def run(self, task: Task, steps: list[str], seconds: float) -> list[Any] | Verdict:
        """What those methods of a Contest return. Loading may take that long, and so may they."""
        ours, theirs = _PROCESSES.Pipe(duplex=False)
        log = self._logs / f"{task.name}.log"
        process = _PROCESSES.Process(target=_work, args=(task, steps, log, theirs))
        with ours:
            with theirs:
                process.start()
            try:
                loaded = self._answer_from(process, ours, seconds, "while it was loaded")
                answer: list[Any] | Verdict = loaded or self._answer_from(
                    process, ours, seconds, ""
                )
                return answer
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid or 0, signal.SIGKILL)
                process.kill()
                process.join()

    def _answer_from(self, process: Any, answers: Connection, seconds: float, loading: str) -> Any:
        start = busy = time.monotonic()
        while not wait([answers, process.sentinel], 0.2):
            if self._is_stopping:
                raise KeyboardInterrupt
            now = time.monotonic()
            if loading and _has_children(process.pid):
                busy = now
            if now - busy > seconds or now - start > _TIMEOUTS_TO_COMPILE * seconds:
                return Verdict(
                    "timeout",
                    "timeout",
                    f"it was stopped after {now - start:.0f} s {loading}".strip(),
                )
        with suppress(EOFError):
            if answers.poll():
                return answers.recv()
        process.join()
        code = process.exitcode
        how = f"exited with status {code}" if code >= 0 else f"ended with {signal.strsignal(-code)}"
        return Verdict("crashed", "process-died", f"its process {how} {loading}".strip())
