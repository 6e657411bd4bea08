"""A benchmark that translates on one machine and measures on another, which needs no spirv-weave."""

import argparse
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

Phase = Callable[[argparse.Namespace, Path], None]


def run_phases(parser: argparse.ArgumentParser, prepare: Phase, measure: Phase) -> None:
    """`prepare` fills a folder, and `measure` reads it."""
    only = parser.add_mutually_exclusive_group()
    only.add_argument("--prepare", metavar="DIR", type=Path, help="only translate, into DIR")
    only.add_argument("--measure", metavar="DIR", type=Path, help="only measure what --prepare left in DIR")
    options = parser.parse_args()
    if "folder" in options and not options.folder and not options.measure:
        parser.error("FOLDER is required, except with --measure")
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.prepare or options.measure or Path(scratch)).absolute()
        if not options.measure:
            folder.mkdir(parents=True, exist_ok=True)
            prepare(options, folder)
        if not options.prepare:
            if driver := os.environ.get("WEAVE_GPU"):
                os.environ["VK_ICD_FILENAMES"] = driver
            measure(options, folder)
