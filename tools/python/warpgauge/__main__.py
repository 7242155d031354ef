"""`python -m warpgauge`: the commands that work on stored results."""

import argparse
import sys
from pathlib import Path

from warpgauge import _native
from warpgauge._native import Results


def _names(text: str) -> list[str]:
    return text.split(",")


def percent(text: str) -> float:
    return float(text.removesuffix("%"))


def _require_apart(target: Path, sources: list[Path]) -> None:
    for source in sources:
        stored = source / "results.json" if source.is_dir() else source
        if target.exists() and target.samefile(stored):
            raise ValueError(f"writing {target} would overwrite the results that it compares")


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


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m warpgauge",
        description="Works on stored results: a results.json, or its folder.",
        epilog="Exit status: 0 all well; 1 a regression; 2 bad usage or input.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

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
