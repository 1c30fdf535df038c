"""Run long work, which is a generator, without blocking. Of each job, the newest request wins."""

from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from queue import Empty, SimpleQueue
from time import perf_counter
from typing import Any
from weakref import WeakSet

from lcgui.base.errors import InputError
from lcgui.base.steps import Progress
from lcgui.workspace.signals import Signal

# Yields None, the share that is done, a Progress, or a result so far.
Work = Generator[Any, None, Any]
Callback = Callable[[Any], object]
SLICE_SECONDS = 0.002
REPORT_SECONDS = 0.05


class Scheduler:
    """The main thread's event loop. The window puts Qt's in its place."""

    def __init__(self) -> None:
        self.jobs: WeakSet[Job] = WeakSet()
        self.inner: WeakSet[Scheduler] = WeakSet()  # that its jobs run, and that end with it
        self._calls: SimpleQueue[Callable[[], object]] = SimpleQueue()

    def call_soon(self, call: Callable[[], object]) -> None:
        """From any thread."""
        self._calls.put(call)

    def run_while(self, is_busy: Callable[[], bool]) -> None:
        while is_busy():
            self._calls.get()()

    def steps_while(self, is_busy: Callable[[], bool]) -> Work:
        """The same as work, which a job of another scheduler can run."""
        while is_busy():
            with suppress(Empty):
                self._calls.get(timeout=SLICE_SECONDS)()
            yield None

    def shut_down(self) -> None:
        for job in list(self.jobs):
            job.shut_down()
        for scheduler in list(self.inner):
            scheduler.shut_down()


@dataclass(eq=False)
class _Request:
    work: Work
    on_done: Callback | None
    on_error: Callback | None
    on_results: Callback | None
    progress: Progress
    results: deque[Any] = field(default_factory=deque)
    started: float = field(default_factory=perf_counter)

    def step(self) -> None:
        step = next(self.work)
        if isinstance(step, Progress):
            self.progress = step
        elif step is None or isinstance(step, int | float):
            if step != self.progress.share:
                self.progress = Progress(self.progress.text, step)
        else:
            self.results.append(step)


class Job:
    """Callbacks run on the main thread, and never for a request that was dropped.

    A `threaded` job is for work that spends its time in numpy, Pillow or the disk. A Python loop
    would starve the window from a thread, so other jobs run on the main one, a slice at a time.
    """

    def __init__(self, scheduler: Scheduler, threaded: bool = False) -> None:
        self.progressed = Signal()  # also when the work ends
        self._scheduler = scheduler
        self._pool = ThreadPoolExecutor(1, "lcgui") if threaded else None
        self._request: _Request | None = None
        self._sliced: WeakSet[Work] = WeakSet()  # dropped work too, until its next turn
        self._is_shut_down = False
        scheduler.jobs.add(self)

    @property
    def busy(self) -> bool:
        return self._request is not None

    @property
    def progress(self) -> Progress | None:
        return self._request.progress if self._request else None

    @property
    def seconds(self) -> float:
        return perf_counter() - self._request.started if self._request else 0.0

    def start(
        self,
        work: Work,
        on_done: Callback | None,
        on_error: Callback | None = None,
        on_results: Callback | None = None,
        text: str = "",
        first_slice: float = SLICE_SECONDS,
    ) -> None:
        """The first slice runs at once, so quick work is done before this returns.

        An InputError goes to `on_error`, and lists of results so far go to `on_results`.
        """
        if self._is_shut_down:  # its window closed while a dialog waited for an answer
            return
        self._request = request = _Request(work, on_done, on_error, on_results, Progress(text))
        if self._pool is None:
            self._sliced.add(work)
            self._run(request, first_slice)
        else:
            self._pool.submit(self._run_on_thread, request)
            self.progressed.emit()

    def flush(self) -> None:
        """Hand over the results so far."""
        request = self._request
        if request is not None and request.results and request.on_results is not None:
            request.on_results([request.results.popleft() for _ in range(len(request.results))])

    def cancel(self) -> None:
        if self._request is not None:
            self._request = None
            self.progressed.emit()

    def shut_down(self) -> None:
        """Cancel without a word, and wait for the thread."""
        self._request, self._is_shut_down = None, True
        for work in list(self._sliced):  # it may have a thread of its own
            with suppress(ValueError):  # it is the caller
                work.close()
        if self._pool is not None:
            self._pool.shutdown(cancel_futures=True)

    def _work_for(self, request: _Request, seconds: float) -> Exception | None:
        """Returns what ended the work, if anything did: a StopIteration or an error."""
        deadline = perf_counter() + seconds
        try:
            while request is self._request and perf_counter() < deadline:
                request.step()
        except Exception as end:
            return end.with_traceback(None) if isinstance(end, StopIteration) else end
        return None

    def _run(self, request: _Request, seconds: float = SLICE_SECONDS) -> None:
        end = self._work_for(request, seconds)
        if end is None and request is self._request:
            self._scheduler.call_soon(partial(self._run, request))
        self._report(request, end)

    def _run_on_thread(self, request: _Request) -> None:
        end = None
        with closing(request.work):
            while end is None and request is self._request:
                if (end := self._work_for(request, REPORT_SECONDS)) or request is self._request:
                    self._scheduler.call_soon(partial(self._report, request, end))

    def _report(self, request: _Request, end: Exception | None) -> None:
        if request is not self._request:
            return
        self.flush()
        with self.progressed.batch():
            if end is not None:
                self._request = None
            if isinstance(end, StopIteration):
                if request.on_done is not None:
                    request.on_done(end.value)
                return
            if isinstance(end, InputError) and request.on_error is not None:
                request.on_error(end)
                return
        if end is not None:
            raise end


def as_work(function: Callable[[], Any]) -> Work:
    """Work that is a single call."""
    yield None
    return function()
