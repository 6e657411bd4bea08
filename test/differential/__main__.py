"""Runs shaders as SPIR-V on Vulkan and as our WGSL on Dawn, and compares what they write."""

import argparse
import shlex
import sys
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

from harness import HarnessError, assemble, compile_glsl

from .modules.compare import compare_module
from .pairs import find_pairs, judge_pair
from .programs.batch import LARGEST_BATCH, Batch
from .programs.choices import FEATURE_ODDS
from .programs.compare import compare_programs
from .random_pairs import random_pair
from .stages import Stage, compare_stage
from .subjects import Converter, to_spirv, to_wgsl
from .verdicts import Outcome, Verdict

_Task = TypeVar("_Task")


def _converter(arguments: argparse.Namespace) -> Converter:
    flags = shlex.split(arguments.flags)
    if arguments.spirv:
        return partial(to_spirv, flags=flags)
    return partial(to_wgsl, flags=flags, emulate_discard=arguments.emulate_discard)


def _map(function: Callable[[_Task], list[Verdict]], tasks: Iterable[_Task], processes: int) -> Iterator[Verdict]:
    with ProcessPoolExecutor(processes) as pool:
        for verdicts in pool.map(function, tasks) if processes > 1 else map(function, tasks):
            yield from verdicts


def _compare_file(convert: Converter, seeds: int, path: Path) -> list[Verdict]:
    match path.suffix:
        case ".spvasm":
            data = assemble(path.read_text(encoding="utf-8"))
        case ".comp" | ".vert" | ".frag":
            data = compile_glsl(path)
        case _:
            data = path.read_bytes()
    return compare_module(str(path), data, convert, range(seeds))


def _modules(arguments: argparse.Namespace) -> int:
    files = [file for path in arguments.paths for file in (sorted(path.rglob("*.spv")) if path.is_dir() else [path])]
    compare = partial(_compare_file, _converter(arguments), arguments.seeds)
    verdicts = _map(compare, files[:: arguments.every], arguments.jobs)
    return _report(verdicts, arguments.verbose, faults={Outcome.DIFFERS, Outcome.FAILED})


def _judge_pair(flags: list[str], seeds: int, pair: tuple[Path, Path] | int) -> list[Verdict]:
    if isinstance(pair, int):
        return judge_pair(f"pair {pair}", *random_pair(pair), flags, range(seeds))
    return judge_pair(f"{pair[0]} {pair[1].name}", pair[0].read_bytes(), pair[1].read_bytes(), flags, range(seeds))


def _pairs(arguments: argparse.Namespace) -> int:
    pairs = [pair for folder in arguments.folders for pair in find_pairs(folder)]
    tasks = [*pairs[:: arguments.every], *range(arguments.first, arguments.first + arguments.random)]
    judge = partial(_judge_pair, shlex.split(arguments.flags), arguments.seeds)
    return _report(_map(judge, tasks, arguments.jobs), arguments.verbose, faults={Outcome.DIFFERS, Outcome.FAILED})


def _programs(arguments: argparse.Namespace) -> int:
    seeds = range(arguments.first, arguments.first + arguments.count)
    batches = [seeds[start : start + LARGEST_BATCH] for start in range(0, len(seeds), LARGEST_BATCH)]
    compare = partial(compare_programs, convert=_converter(arguments), without=frozenset(arguments.without))
    return _report(_map(compare, batches, arguments.jobs), arguments.verbose, faults=set(Outcome) - {Outcome.AGREES})


def _stages(arguments: argparse.Namespace) -> int:
    seeds = range(arguments.first, arguments.first + arguments.count)
    verdicts = _map(partial(compare_stage, convert=_converter(arguments)), seeds, arguments.jobs)
    return _report(verdicts, arguments.verbose, faults={Outcome.DIFFERS, Outcome.FAILED, Outcome.REFUSED})


def _show(arguments: argparse.Namespace) -> int:
    seed = arguments.seed
    print(Stage(seed).text if arguments.stage else Batch([seed], frozenset(arguments.without)).input_text, end="")
    return 0


def _report(verdicts: Iterable[Verdict], verbose: bool, faults: set[Outcome]) -> int:
    outcomes: Counter[tuple[str, Outcome]] = Counter()
    counts: Counter[str] = Counter()
    for verdict in verdicts:
        outcomes[verdict.kind, verdict.outcome] += 1
        counts += verdict.counts
        if verbose or verdict.outcome in faults:
            tally = "".join(f"; {count} {what}" for what, count in sorted(verdict.counts.items()))
            print(f"{verdict.outcome}: {verdict.kind} {verdict.name}{tally}", flush=True)
            if verdict.detail:
                print(textwrap.indent("\n".join(verdict.detail.splitlines()[:12]), "    "), flush=True)

    kinds = sorted({kind for kind, _ in outcomes})
    print(f"{'':14}" + "".join(f"{kind:>10}" for kind in kinds))
    for outcome in Outcome:
        if any(outcomes[kind, outcome] for kind in kinds):
            print(f"{outcome:14}" + "".join(f"{outcomes[kind, outcome]:10}" for kind in kinds))
    for what, count in sorted(counts.items()):
        print(f"{count:10} {what}")
    seen = {outcome for _, outcome in outcomes}
    return 0 if Outcome.AGREES in seen and not seen & faults else 1


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="scripts/differential", description=__doc__)
    commands = parser.add_subparsers(required=True)

    modules = commands.add_parser("modules", help="compare existing modules on seeded inputs")
    modules.add_argument("paths", nargs="+", type=Path, help="SPIR-V or GLSL files, or folders of .spv files")
    modules.add_argument("--seeds", type=_positive, default=6, help="inputs for each entry point (default: 6)")
    modules.add_argument("--every", type=_positive, default=1, metavar="N", help="take only every Nth file")
    modules.set_defaults(action=_modules)

    pairs = commands.add_parser("pairs", help="link vertex and fragment modules, build their pipelines and draw")
    pairs.add_argument("folders", nargs="*", type=Path, help="folders with NAME.vert*.spv and NAME.frag*.spv")
    pairs.add_argument("--every", type=_positive, default=1, metavar="N", help="take only every Nth pair")
    pairs.add_argument("--random", type=int, default=0, metavar="N", help="add N random pairs")
    pairs.add_argument("--first", type=int, default=0, help="the first seed of those (default: 0)")
    pairs.add_argument("--seeds", type=int, default=3, help="inputs for each pair, or 0 not to draw (default: 3)")
    pairs.set_defaults(action=_pairs)

    programs = commands.add_parser("programs", help="compare random programs")
    programs.set_defaults(action=_programs)

    stages = commands.add_parser("stages", help="compare random vertex and fragment shaders with textures")
    stages.set_defaults(action=_stages)

    for command in (programs, stages):
        command.add_argument("--first", type=int, default=0, help="the first seed (default: 0)")
        command.add_argument("--count", type=_positive, default=10000, help="how many (default: 10000)")

    show = commands.add_parser("show", help="print one random program, as SPIR-V 1.5 assembly")
    show.add_argument("seed", type=int)
    show.add_argument("--stage", action="store_true", help="the vertex or fragment shader of that seed, as GLSL")
    show.set_defaults(action=_show)

    for command in (programs, show):
        command.add_argument(
            "--without", nargs="+", default=[], choices=FEATURE_ODDS, help="features that no program may have"
        )
    for command in (modules, programs, stages):
        command.add_argument("--spirv", action="store_true", help="compare with our SPIR-V on Vulkan, not our WGSL")
        command.add_argument("--emulate-discard", action="store_true", help="as Tint does where a driver cannot demote")
    for command in (modules, pairs, programs, stages):
        command.add_argument("--flags", default="", help="for spirv-weave, as in --flags='--structurize -O'")
        command.add_argument("-j", "--jobs", type=_positive, default=1, help="processes (default: 1)")
        command.add_argument("-v", "--verbose", action="store_true", help="print every verdict, not only the faults")
    return parser


def main() -> int:
    arguments = _parser().parse_args()
    try:
        return int(arguments.action(arguments))
    except (HarnessError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
