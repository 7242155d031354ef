"""`python -m warpgauge`: judges candidates, and works on stored results."""

import argparse
import importlib.util
import re
import sys
from pathlib import Path

from warpgauge import _native
from warpgauge._native import Results


def _names(text: str) -> list[str]:
    return text.split(",")


def percent(text: str) -> float:
    return float(text.removesuffix("%"))


def shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise argparse.ArgumentTypeError(f"it must be I/N, with I from 1 to N, not {text!r}")
    return int(found[1]), int(found[2])


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def _tolerance(text: str) -> str | float:
    return text if text[:1].isalpha() else float(text)


def _require_apart(target: Path, sources: list[Path]) -> None:
    for source in sources:
        stored = source / "results.json" if source.is_dir() else source
        if target.exists() and target.samefile(stored):
            raise ValueError(f"writing {target} would overwrite the results that it reads")


def _compare(options: argparse.Namespace) -> int:
    gate = Results.load(options.new).gate(
        Results.load(options.old),
        threshold=options.threshold,
        workloads=options.workload,
        variants=options.variant,
        paths=options.path,
    )
    if options.markdown:
        _require_apart(options.markdown, [options.old, options.new])
        _native.write_file(options.markdown, gate.markdown)
    print(gate, end="")
    return 0 if gate else 1


def _report(options: argparse.Namespace) -> int:
    runs = [Results.load(path) for path in options.results]
    _native.write_reports(runs, options.out, options.baseline)
    print(f"Wrote results.csv, report.md and report.html in {options.out}")
    return 0


def _merge(options: argparse.Namespace) -> int:
    whole, is_partial = _native.merge([(str(path), Results.load(path)) for path in options.results])
    _require_apart(options.out / "results.json", options.results)
    whole.save(options.out)
    print(whole, end="")
    return 1 if is_partial else 0


def _judge(options: argparse.Namespace) -> int:
    if importlib.util.find_spec("torch") is None:
        raise ValueError("judge needs PyTorch")
    from warpgauge._judge import judge

    return judge(options)


def _add_judge_arguments(judge: argparse.ArgumentParser) -> None:
    judge.set_defaults(run=_judge)
    add = judge.add_argument
    add("problem", type=Path, help="defines Model, get_inputs and get_init_inputs")
    add("candidates", type=Path, nargs="+", help="each defines ModelNew")
    add("--out", type=Path, default=Path("results"), help="where the results go (results)")
    add("--tolerance", type=_tolerance, help="a lower precision such as tf32, or a number")
    add("--stress", type=_names, action="extend", help="only these kinds of variation")
    add("--skip", type=_names, action="extend", default=[], help="not these kinds")
    add("--budget", type=positive, default=20, help="seconds for a candidate's variations (20)")
    add("--timeout", type=positive, default=45, help="seconds beyond those that make a hang (45)")
    add("--largest", type=positive, default=2**27, help="cut the batch to so many elements (2^27)")
    add("--jobs", type=positive, help="candidates to verify at once; each is timed alone")
    add("--shard", type=shard, metavar="I/N", help="only one of N shares of the candidates")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m warpgauge",
        description="Judges kernels, and works on results: a results.json, or its folder.",
        epilog="Exit status: 0 all well; 1 a failure or a regression; 2 bad usage or input.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    _add_judge_arguments(
        commands.add_parser(
            "judge",
            help="verify and time candidates for a KernelBench problem",
            description="Each candidate runs in a process of its own. That is no sandbox.",
        )
    )

    merge = commands.add_parser("merge", help="join the shards of a run")
    merge.set_defaults(run=_merge)
    merge.add_argument("results", type=Path, nargs="+")
    merge.add_argument("--out", type=Path, required=True, help="where the whole run goes")

    compare = commands.add_parser("compare", help="fail if a run is slower, or has new failures")
    compare.set_defaults(run=_compare)
    compare.add_argument("old", type=Path)
    compare.add_argument("new", type=Path)
    compare.add_argument(
        "--threshold", type=percent, default=5, help="the slow-down that fails, in percent (5)"
    )
    compare.add_argument("--markdown", type=Path, help="write it for a pull request too")
    for option, meaning in [
        ("--workload", "only these workloads gate"),
        ("--variant", "only these variants gate"),
        ("--path", "these paths gate on time; by default only `device` does"),
    ]:
        compare.add_argument(option, type=_names, action="extend", default=[], help=meaning)

    report = commands.add_parser("report", help="make reports, with several runs side by side")
    report.set_defaults(run=_report)
    report.add_argument("results", type=Path, nargs="+")
    report.add_argument("--out", type=Path, required=True, help="where the reports go")
    report.add_argument("--baseline", default="", help="the variant that speed-ups are over")
    return parser


def main() -> int:
    options = _parser().parse_args()
    try:
        return int(options.run(options))
    except (ValueError, OSError) as error:
        print(f"warpgauge: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
