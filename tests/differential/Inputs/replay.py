#!/usr/bin/env python3
"""Runs the modules that `run.py --save` wrote, and compares them with their saved answers.

It needs llspv and the runner on the path, and spirv-val unless told otherwise, but no LLVM. A module that fails is left
in the work folder. To reduce a failure, give its seed to run.py, which also tells whether LLVM's answer was at fault.

With --record, a module is compiled but not run if the same bytes were right before. Keep one such file for each driver.
"""

from __future__ import annotations

import argparse
import hashlib
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import corpus
from device import Device, Failure, Output, device_flags, difference, set_up_drivers, summarise
from targets import TARGETS

MODULES_PER_PROCESS = 16  # to start a driver takes as long as to build two programs


@dataclass
class Job:
    device: Device
    entry: corpus.Entry
    case: corpus.Case
    source: Path

    @property
    def binary(self) -> Path:
        return self.source.with_suffix(".spv")

    def fingerprint(self) -> str:
        question = f"{self.case.launches}{self.entry.expected}".encode()
        return hashlib.sha256(self.binary.read_bytes() + question).hexdigest()

    def all_fail(self, failure: Failure) -> dict[str, Failure]:
        return dict.fromkeys(self.entry.expected, failure)


def failures(device: Device, binary: Path, launches: list[str], expected: Output) -> dict[str, Failure]:
    """By program. If the driver fails, each program is tried alone."""
    script = binary.with_name("alone.launches")
    script.write_text("\n".join(launches))
    try:
        found = device.run(binary, script)
    except Failure as failure:
        if len(launches) == 1:
            return {name: failure for name in expected if f"={name} " in launches[0]}
        return {name: f for line in launches for name, f in failures(device, binary, [line], expected).items()}
    if len(found) != len(launches):
        return dict.fromkeys(expected, Failure("driver", "it left out a launch"))
    return {name: difference(expected[name], words) for name, words in found.items() if words != expected[name]}


class Replay:
    def __init__(self, record: Path | None) -> None:
        self.record = record
        self.known = set(record.read_text().split()) if record and record.exists() else set()
        self.waiting: dict[str, list[Job]] = defaultdict(list)  # by target
        self.verdicts: dict[str, dict[str, str]] = defaultdict(dict)  # by target and program
        self.unchanged = 0

    def finish(self, job: Job, found: dict[str, Failure]) -> None:
        verdicts = self.verdicts[job.case.target]
        verdicts |= {name: "right" for name in job.entry.expected if name not in verdicts}
        verdicts |= {name: failure.kind for name, failure in found.items()}
        for failure in dict.fromkeys(found.values()):
            names = " ".join(name for name in found if found[name] is failure)
            print(f"{job.source.name}: {names}: {failure}", flush=True)
        if not found:
            job.source.unlink()
            job.binary.unlink()

    def add(self, job: Job) -> None:
        job.device.write(job.source, job.entry.module, job.case.launches, job.case.text)
        try:
            job.device.compile([job.source], job.entry.module, job.binary)
            if job.fingerprint() in self.known:
                self.unchanged += 1
                return self.finish(job, {})
            job.device.validate(job.binary)
        except Failure as failure:
            return self.finish(job, job.all_fail(failure))
        self.waiting[job.case.target].append(job)
        if len(self.waiting[job.case.target]) == MODULES_PER_PROCESS:
            self.run(job.case.target)

    def run(self, target: str) -> None:
        jobs = self.waiting.pop(target)
        outputs = jobs[0].device.run_together([(job.binary, job.source) for job in jobs])
        for index, job in enumerate(jobs):
            is_right = outputs is not None and outputs[index] == job.entry.expected
            launches = job.case.launches.splitlines()
            found = {} if is_right else failures(job.device, job.binary, launches, job.entry.expected)
            if self.record and not found:
                with self.record.open("a") as file:
                    print(job.fingerprint(), file=file)
            self.finish(job, found)


def chosen_cases(entry: corpus.Entry, targets: list[str], one_form: bool) -> Iterator[corpus.Case]:
    for turn, name in enumerate(dict.fromkeys(case.target for case in entry.cases), start=entry.module):
        cases = [case for case in entry.cases if case.target == name]
        if name in targets:
            yield from [cases[turn % len(cases)]] if one_form else cases


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, help="folders, or some of their files")
    parser.add_argument("--work", type=Path, required=True, help="the folder for modules and failures")
    parser.add_argument("--targets", nargs="+", choices=TARGETS, default=TARGETS, help="run only these")
    parser.add_argument("--flag", action="append", default=[], help="an option for llspv")
    parser.add_argument("--one-form", action="store_true", help="run modules as written and optimised by turns")
    parser.add_argument("--record", type=Path, help="a file that lists the modules that were right")
    parser.add_argument("--no-spirv-val", action="store_true")
    parser.add_argument("--no-layer", action="store_true", help="do without Vulkan's validation layer")
    options = parser.parse_args()
    set_up_drivers()
    options.work.mkdir(parents=True, exist_ok=True)

    @cache
    def device_for(name: str) -> Device:
        flags = options.flag + device_flags(TARGETS[name], options.work)
        return Device(TARGETS[name], flags, not options.no_spirv_val, not options.no_layer)

    replay = Replay(options.record)
    for entry in (corpus.load(file) for path in options.corpus for file in corpus.files_in(path)):
        for case in chosen_cases(entry, options.targets, options.one_form):
            source = options.work / f"{case.target}-module{entry.module}-{case.form}.ll"
            replay.add(Job(device_for(case.target), entry, case, source))
    for target in list(replay.waiting):
        replay.run(target)
    if options.record:
        print(f"{replay.unchanged} modules were unchanged, and did not run")
    return summarise({target: Counter(verdicts.values()) for target, verdicts in replay.verdicts.items()})


if __name__ == "__main__":
    sys.exit(main())
