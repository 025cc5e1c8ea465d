"""One whole verification: of a program as it runs, or of a recording."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from registry.wire import bundled_wire
from rewriters.engine import collector_paused, registry_for
from rewriters.languages.document import Family
from rewriters.options import InputError, Options, silent
from rewriters.repository import Reading, read_repository
from rewriters.verify.judging import Judge
from rewriters.verify.placing import Placer
from rewriters.verify.recordings.writing import Recorder
from rewriters.verify.result import Ending, Verification
from rewriters.verify.serving.settings import Settings, read_env_files
from rewriters.verify.tally import Tally

Run = Callable[[Mapping[str, str]], int | None]
"""Runs the program in an environment, and gives its exit status, or None if it was stopped."""


class Verifier:
    def __init__(self, folder: Path, options: Options) -> None:
        """`folder` holds the code. It is read only to place the requests, so one that cannot be read stops nothing."""
        self._judge = Judge(registry_for(options), options.calendar)
        self._folder = folder
        self._warnings: list[str] = []
        self._reading: Reading | None = None
        try:
            with collector_paused():
                self._reading = read_repository([folder], options, self._judge.registry, silent, {})
        except InputError as error:
            self._warnings.append(f"The code was not read, so no request is placed in it. {error}")

    def of_program(self, run: Run, own: Mapping[str, str], record: Path | None = None) -> Verification:
        """`own` is the user's environment."""
        from rewriters.verify.serving.servers import serving

        settings = Settings(own, read_env_files(self._folder), self._packages())
        with ExitStack() as stack:
            recorder = stack.enter_context(Recorder(record, settings.secrets)) if record else None
            tally = Tally(self._judge, recorder.add if recorder else None)
            status = run(stack.enter_context(serving(tally, settings)))
        return self._result(tally, Ending(status), recorder)

    def of_recordings(self, paths: Sequence[Path], record: Path | None = None) -> Verification:
        from rewriters.verify.recordings.reading import read_recordings

        exchanges, tally = [one for path in paths for one in read_recordings(path)], Tally(self._judge)
        with ExitStack() as stack:
            recorder = stack.enter_context(Recorder(record, [])) if record else None
            for one in exchanges:
                if one.call.body is None:
                    tally.not_judged[f"a request to {one.call.api} whose body is not in the recording"] += 1
                else:
                    tally.add(one.call)
                if recorder:
                    recorder.add(one.call, one.response)
        return self._result(tally, None, recorder)

    def _packages(self) -> list[str]:
        """Those whose requests a base URL would change, if the code or a manifest names them."""
        if self._reading is None:
            return []
        analysis = self._reading.analysis
        names = [name for one in bundled_wire().redirects for name in one.changes_the_requests_of]
        return [
            name
            for name in names
            if analysis.project.holding(name, Family.PYTHON) or analysis.manifests.installed("python", name, "")
        ]

    def _result(self, tally: Tally, ending: Ending | None, recorder: Recorder | None) -> Verification:
        placer = Placer(self._reading.sightings if self._reading else [], self._judge.registry)
        requests = tally.requests
        return Verification(
            requests=tuple(map(placer.placed, requests)),
            not_judged=tuple(tally.not_judged.items()),
            other_hosts=tuple(sorted(tally.other_hosts)),
            unreached=tuple(placer.unreached(requests)),
            ending=ending,
            recorded=recorder.count if recorder else None,
            warnings=(*self._warnings, *([recorder.error] if recorder and recorder.error else [])),
            calendar=self._judge.calendar,
            registry_as_of=self._judge.registry.as_of,
        )
