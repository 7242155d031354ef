"""`python -m warpgauge judge`: verifies and times candidates for one of KernelBench's problems."""

import argparse
import hashlib
import os
import shlex
import sys
import time
from collections import Counter
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from warpgauge import _native
from warpgauge._candidate import REFERENCE, Task, Verdict, name_of
from warpgauge._native import Results
from warpgauge._setup import require_names
from warpgauge._workers import Workers

_MOST_JOBS = 8

Answer = list[Results] | Verdict


def _require_sound(problem: Path, candidates: list[Path]) -> None:
    for file in [problem, *candidates]:
        if not file.is_file():
            raise ValueError(f"{file} is not a file")
        require_names(str(file), {name_of(file): None})
    for name, count in Counter([REFERENCE, *map(name_of, candidates)]).items():
        if count > 1:
            raise ValueError(f"two variants would have the name {name!r}; rename a file")


def _digest_of(problem: Path, candidates: list[Path], options: dict[str, object]) -> str:
    """It is equal in all the shards of one run."""
    plan = repr([problem.read_bytes(), sorted(map(name_of, candidates)), options])
    return hashlib.sha256(plan.encode()).hexdigest()[:16]


def _command_for(task: Task) -> str:
    """It names no folder outside the current one, since results are shared."""
    files = [
        file.name if file.is_absolute() or ".." in file.parts else str(file)
        for file in filter(None, (task.problem, task.candidate))
    ]
    options = [
        f"--{name}={','.join(value) if isinstance(value, list) else value}"
        for name, value in (task.options | {"largest": task.largest}).items()
        if value not in (None, [])
    ]
    # Its own folder keeps it from replacing the results that hold this command.
    return shlex.join(["python", "-m", "warpgauge", "judge", *files, *options, "--out=reproduced"])


class _Judging:
    """Candidates are verified side by side, and those that pass are then timed one at a time."""

    def __init__(self, reference: Task, options: argparse.Namespace) -> None:
        logs = options.out / "logs"
        logs.mkdir(parents=True, exist_ok=True)
        self._workers = Workers(logs)
        self._reference = reference
        self._logs = logs
        print("Timing the reference", file=sys.stderr)
        start = time.monotonic()
        # No variation runs here, but a misspelt option is refused before any candidate is blamed.
        options_only = replace(reference, options=reference.options | {"budget": 0})
        steps = ["workers_that_fit", "notes", "timed", "verified"]
        answer = self._workers.run(options_only, steps, 10 * options.timeout)
        if isinstance(answer, Verdict):
            raise ValueError(f"{reference.problem} cannot be judged: {answer.message}")
        fitting, self.notes, results, _ = answer
        if not results:
            raise ValueError(f"the model of {reference.problem} fails against itself:\n{results}")
        self._baseline: Results = results
        self._timed: list[Results] = []
        self._failed: list[tuple[Task, Verdict]] = []
        self._jobs = options.jobs or min(fitting, _MOST_JOBS, len(os.sched_getaffinity(0)))
        # A large problem takes long to check, whatever the candidate.
        self._seconds = options.timeout + time.monotonic() - start

    def run(self, candidates: list[Path]) -> None:
        tasks = [replace(self._reference, candidate=each) for each in candidates]
        right = self._verified(tasks)
        for number, task in enumerate(right, 1):
            answer = self._workers.run(task, ["timed"], self._seconds)
            if isinstance(answer, Verdict):
                line = self._fail(task, answer)
            else:
                self._timed += answer
                line = _line_on_time(answer[0])
            print(f"[timed {number}/{len(right)}] {task.name}: {line}", file=sys.stderr)
        if right:
            self._time_reference_again()

    def results(self) -> Results:
        results = sum(self._timed, self._baseline)
        for task, verdict in self._failed:
            _native.add_failure(results, task.name, *verdict, _command_for(task))
        return results

    def _time_reference_again(self) -> None:
        """The faster time stands. One from a busy moment would flatter every candidate."""
        answer = self._workers.run(self._reference, ["timed"], self._seconds)
        if not isinstance(answer, Verdict) and answer[0]:
            self._baseline = min(self._baseline, answer[0], key=_seconds_in)

    def _verified(self, tasks: list[Task]) -> list[Task]:
        right = []
        with closing(self._answers_to(tasks)) as answers:
            for number, (task, answer) in enumerate(answers, 1):
                verdict = self._verdict_in(answer, task)
                line = "passed" if verdict is None else self._fail(task, verdict)
                right += [task] if verdict is None else []
                print(f"[verified {number}/{len(tasks)}] {task.name}: {line}", file=sys.stderr)
        return [task for task in tasks if task in right]

    def _answers_to(self, tasks: list[Task]) -> Generator[tuple[Task, Answer], None, None]:
        """One that was short of memory beside the others is verified again, alone."""
        seconds = self._seconds + self._reference.options["budget"]
        verify = partial(self._workers.run, steps=["verified"], seconds=seconds)
        crowded = []
        with ThreadPoolExecutor(self._jobs) as pool:
            try:
                futures = {pool.submit(verify, task): task for task in tasks}
                for future in as_completed(futures):
                    task, answer = futures[future], future.result()
                    if min(self._jobs, len(tasks)) > 1 and _was_short_of_memory(answer):
                        crowded.append((task, answer))
                    else:
                        yield task, answer
            except BaseException:
                self._workers.stop()
                pool.shutdown(cancel_futures=True)
                raise
        while crowded:
            task, _ = crowded.pop(0)
            yield task, (answer := verify(task))
            if _was_short_of_memory(answer):  # The GPU is simply too small.
                break
        yield from crowded

    def _verdict_in(self, answer: Answer, task: Task) -> Verdict | None:
        if isinstance(answer, Verdict):
            return answer
        (results,) = answer
        with (self._logs / f"{task.name}.log").open("a", encoding="utf-8") as log:
            print(results, file=log)
        if results.failures:
            first = results.failures[0]
            return Verdict(first["status"], first["cause"], first["message"])
        if not results:
            return Verdict("unchecked", "", results.skipped[0]["message"])
        # The other reasons are the problem's, and the same for every candidate.
        limits = [each["message"] for each in results.skipped if each["message"].startswith("it ")]
        if limits:
            self.notes.append(
                f"{task.name} was not checked on {len(limits)} of its variations. "
                f"On one, {limits[0]}"
            )
        return None

    def _fail(self, task: Task, verdict: Verdict) -> str:
        self._failed.append((task, verdict))
        return f"FAILED ({verdict.cause or verdict.status})"


def _was_short_of_memory(answer: Answer) -> bool:
    if isinstance(answer, Verdict) or answer[0].failures:
        return False
    reasons = [each["message"] for each in answer[0].skipped]
    return any("out of memory" in each or "free memory" in each for each in reasons)


def _seconds_in(results: Results) -> float:
    return float(results.rows[0]["median_seconds"])


def _line_on_time(results: Results) -> str:
    if results.rows:
        return f"{_seconds_in(results) * 1e6:.1f} us"
    return f"FAILED ({results.failures[0]['cause']})" if results.failures else "skipped"


def judge(options: argparse.Namespace) -> int:
    _require_sound(options.problem, options.candidates)
    for_verify = {
        name: getattr(options, name) for name in ("tolerance", "stress", "skip", "budget")
    }
    candidates = options.candidates
    if options.shard:
        index, count = options.shard
        candidates = sorted(candidates, key=name_of)[index - 1 :: count]

    reference = Task(options.problem, None, for_verify, options.largest)
    judging = _Judging(reference, options)
    is_partial = True
    try:
        judging.run(candidates)
        is_partial = False
    except KeyboardInterrupt:
        print("warpgauge: interrupted, so the results are partial", file=sys.stderr)
    finally:
        plan = _digest_of(
            options.problem, options.candidates, for_verify | {"largest": options.largest}
        )
        results = judging.results()
        _native.describe_run(
            results, _command_for(reference), plan, judging.notes, options.shard, is_partial
        )
        results.save(options.out)
    print(results)
    print(f"Wrote results.json, the reports and each candidate's log in {options.out}")
    if is_partial:
        return 130
    return 1 if results.failures else 0
