"""Judges schedules in the process that ran their test. Verdicts reach xdist's controller on the reports."""

import json
from collections.abc import Generator
from contextlib import AbstractContextManager
from typing import Any

import pytest

from ._capture import Capture, Watched
from ._options import Options, validate
from ._results import Result, Results
from ._session import examine, failures, options_of, write_records

_FINDINGS = pytest.StashKey[str]()


class Checks:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._capture = Capture()
        self._shared: dict[Any, list[Watched]] = {}  # by the path or the fixture that built them
        self._set_up: list[str] = []  # for the current test, which may have asked for them as it ran
        self._results = Results()
        self._records: list[dict[str, Any]] = []
        self._is_worker = hasattr(config, "workerinput")
        self._path = config.option.tirproof_records
        try:
            validate(options_of(config.option))
            if self._path and not self._is_worker:
                self._path = self._path.absolute()
                write_records(self._path, [])
            self._capture.start()
        except (ValueError, OSError, ImportError) as error:
            raise pytest.UsageError(f"--tirproof: {error}") from error
        config.add_cleanup(self._capture.stop)

    def _sharing(self, owner: Any) -> AbstractContextManager[None]:
        return self._capture.sharing(lambda built: self._shared.setdefault(owner, []).extend(built))

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, Any]:
        with self._sharing(collector.path):
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, Any, Any]:
        if fixturedef.scope == "function":
            return (yield)
        self._set_up.append(fixturedef.argname)
        with self._sharing(fixturedef):
            return (yield)

    def pytest_fixture_post_finalizer(self, fixturedef: Any) -> None:
        self._shared.pop(fixturedef, None)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        yield from self._checked(item, "call")

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> Generator[None, None, None]:
        self._capture.take()  # left by a test that was skipped, or whose set-up failed
        self._set_up.clear()
        yield from self._checked(item, "teardown")

    def _checked(self, item: pytest.Item, phase: str) -> Generator[None, None, None]:
        try:
            yield
        except (Exception, pytest.fail.Exception):
            item.add_report_section(phase, "tirproof", self._complaint(item, phase))
            raise
        if complaint := self._complaint(item, phase):
            pytest.fail(complaint, pytrace=False)

    def _shared_with(self, item: pytest.Item) -> list[Watched]:
        """They count for the first test that is checked, and again for the next if that one may fail."""
        used = {item.path, *item.path.parents, *getattr(item, "fixturenames", ()), *self._set_up}
        owners = [owner for owner in self._shared if getattr(owner, "argname", owner) in used]
        claim = self._shared.get if item.get_closest_marker("xfail") else self._shared.pop
        return [history for owner in owners for history in claim(owner, [])]

    def _complaint(self, item: pytest.Item, phase: str) -> str:
        histories = self._capture.take()
        marked: Any = {}
        for marker in reversed(list(item.iter_markers("tirproof"))):
            marked |= marker.kwargs
        if marked.pop("skip", False):
            return ""
        name, expected = f"{item.nodeid} (teardown)", None
        if phase == "call":
            name, expected = item.nodeid, item.get_closest_marker("tirproof_fault")
            histories = list({id(one): one for one in self._shared_with(item) + histories}.values())
        options: Options = options_of(self._config.option) | marked
        results, records = examine(name, histories, options, bool(self._path))
        wrong = failures(results, self._config.option.tirproof_strict)
        complaint = ""
        if expected:
            kind = expected.args[0] if expected.args else expected.kwargs.get("kind")
            met = [result.id for result in results.refuted if kind in (None, result.fault)]
            wrong = [result for result in wrong if result.id not in met]
            if not met:
                complaint = f"expected a fault{f' ({kind})' if kind else ''}, but found\n{results.table()}\n"
        item.stash[_FINDINGS] = json.dumps([[(result.text, result.data) for result in results], records])
        return complaint + "\n".join(result.text for result in wrong)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, Any]:
        report = yield
        if _FINDINGS in item.stash:
            report.tirproof = item.stash[_FINDINGS]
            del item.stash[_FINDINGS]
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "tirproof") and not self._is_worker:
            results, records = json.loads(report.tirproof)
            self._results += (Result(*fields) for fields in results)
            self._records += records

    def pytest_sessionfinish(self) -> None:
        if self._path and not self._is_worker:
            write_records(self._path, sorted(self._records, key=lambda record: record["id"]))

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.section("tirproof")
        ordered = Results(sorted(self._results, key=lambda result: result.id))
        terminalreporter.line(ordered.table(proved=self._config.option.verbose >= 0))
