"""Get a GPU engine that is built for this machine, proven and fresh.

The gpusetup command does all the work. This module runs it and reads its answer.
"""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ._answer import SDK, Answer, Build, Code, Compiler, Diagnosis, Error, Note
from ._program import program

__all__ = ["SDK", "Build", "Code", "Compiler", "Diagnosis", "Engine", "Error", "Note", "ensure", "program"]


@dataclass(frozen=True)
class Engine:
    """A published build that is ready to start."""

    path: str
    """The program to start. It is empty for a library, or if no program is the default: see build["targets"]."""
    env: dict[str, str] = field(repr=False)
    """The whole environment to start it with."""
    build: Build
    """The content of build.json."""
    rebuild_error: Error | None
    """Set when this is the last good engine, standing in for one that failed to build."""


def ensure(
    dir: str | os.PathLike[str] = ".",
    *,
    engine: str | None = None,
    target: str | Sequence[str] = (),
    backend: str | None = None,
    arch: str | Sequence[str] | None = None,
    variant: str | None = None,
    build_type: str | None = None,
    defines: Mapping[str, str] | None = None,
    state_dir: str | os.PathLike[str] | None = None,
    strict: bool = False,
    require_smoke: bool = False,
    install: bool = False,
    no_build: bool = False,
    prebuilt: str | None = None,
    quiet: bool = False,
    flags: Sequence[str] = (),
    env: Mapping[str, str] | None = None,
) -> Engine:
    """Return the engine of the project in dir, rebuilt first if anything has changed, or raise Error.

    dir may also be a directory that `gpusetup export` wrote.
    The keywords are the flags of `gpusetup run`, and flags takes any others, such as ["--gpu", "1"].
    With install, it asks at the terminal before it installs what a first build lacks.
    env replaces os.environ. Progress and failures are shown on this process's stderr.
    """
    if isinstance(flags, str):
        raise TypeError('flags is a list of words, such as ["--gpu", "1"]')
    if arch is not None and not isinstance(arch, str):
        arch = ",".join(arch)
    values = {
        "dir": dir,
        "engine": engine,
        "backend": backend,
        "arch": arch,
        "variant": variant,
        "build-type": build_type,
        "state-dir": state_dir,
        "prebuilt": prebuilt,
    }
    switches = {
        "strict": strict,
        "require-smoke": require_smoke,
        "install": install,
        "no-build": no_build,
        "quiet": quiet,
    }
    words = [f"--{name}={os.fspath(value)}" for name, value in values.items() if value is not None]
    words += [f"--target={name}" for name in ([target] if isinstance(target, str) else target)]
    words += [f"--define={name}={value}" for name, value in (defines or {}).items()]
    words += [f"--{name}" for name, on in switches.items() if on]

    base = dict(os.environ if env is None else env)
    answer = _ask(["env", "--ensure", "--json", *words, *flags], base, may_ask=install)
    kept = {name: value for name, value in base.items() if name not in answer["unset"]}
    return Engine(
        path=answer["engine"],
        env={**kept, **answer["env"]},
        build=answer["build"],
        rebuild_error=_error(answer, 0) if answer["diagnoses"] else None,
    )


def _ask(words: list[str], env: Mapping[str, str], *, may_ask: bool) -> Answer:
    stdin = None if may_ask else subprocess.DEVNULL
    with subprocess.Popen([program(), *words], env=env, stdin=stdin, stdout=subprocess.PIPE) as process:
        try:
            output, _ = process.communicate()
        except BaseException:
            # subprocess.run would kill it, and leave it no time to stop the compilers.
            process.terminate()
            process.communicate()
            raise
    try:
        answer: Answer = json.loads(output)
    except ValueError:
        cause = f"gpusetup ended with status {process.returncode}, and gave no answer"
        raise Error([Diagnosis(id="no-answer", cause=cause, fix="", evidence="")], [], "", process.returncode) from None
    if process.returncode != 0:
        raise _error(answer, process.returncode)
    return answer


def _error(answer: Answer, exit_code: int) -> Error:
    return Error(answer["diagnoses"], answer.get("notes", []), answer.get("log", ""), exit_code)
