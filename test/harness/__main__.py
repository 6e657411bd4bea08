"""Runs cases and judges WGSL from the command line."""

import argparse
import sys
import textwrap
from pathlib import Path

from .cases import find_cases
from .errors import HarnessError
from .judges import naga, tint
from .limits import wgsl_limits

_CHECKS = ["vulkan", "passes", "dawn", "dawn-emulated-discard", "wgpu", "naga"]
_JUDGES = {"tint": tint, "naga": naga, "limits": wgsl_limits}


def _report(subject: str, complaint: str | None) -> bool:
    print("ok  " if complaint is None else "FAIL", subject, flush=True)
    if complaint is not None:
        print(textwrap.indent(complaint, "       "))
    return complaint is None


def _run(arguments: argparse.Namespace) -> list[bool]:
    verdicts = []
    for case in find_cases(arguments.paths):
        for name, check in case.checks().items():
            if arguments.only and name.partition(":")[0] not in arguments.only:
                continue
            complaint = None
            try:
                check()
            except HarnessError as error:
                complaint = str(error)
            verdicts.append(_report(f"{case.path.stem} {name}", complaint))
    return verdicts


def _judge(arguments: argparse.Namespace) -> list[bool]:
    files = [file for path in arguments.paths for file in (sorted(path.rglob("*.wgsl")) if path.is_dir() else [path])]
    judges = {name: judge for name, judge in _JUDGES.items() if not arguments.only or name in arguments.only}
    return [_report(f"{file} {name}", judge(file.read_text())) for file in files for name, judge in judges.items()]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m harness", description=__doc__)
    commands = parser.add_subparsers(required=True)
    for name, action, summary, checks in [
        ("run", _run, "run cases, or folders of them, on each runner", _CHECKS),
        ("judge", _judge, "give WGSL files, or folders of them, to Tint, naga and WGSL's limits", list(_JUDGES)),
    ]:
        command = commands.add_parser(name, help=summary)
        command.add_argument("paths", nargs="+", type=Path)
        command.add_argument("--only", action="append", choices=checks, help="do only this check; may repeat")
        command.set_defaults(action=action)
    arguments = parser.parse_args()
    try:
        verdicts = arguments.action(arguments)
    except (HarnessError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    print(f"{sum(verdicts)} of {len(verdicts)} passed")
    return 0 if verdicts and all(verdicts) else 1


sys.exit(main())
