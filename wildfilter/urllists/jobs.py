"""Runs work in several processes, and returns the results in input order."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from typing import Any, TypeVar

from wildfilter.base.errors import WildfilterError

Item = TypeVar("Item")
Result = TypeVar("Result")

_STOPPING = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]

_work: Callable[[Any], Any]  # set in each worker process


def in_order(work: Callable[[Item], Result], items: Iterable[Item], jobs: int) -> Iterator[Result]:
    """Map `work` over the items, reading only a little ahead. Each process gets `work` once."""
    if jobs == 1:
        yield from map(work, items)
        return
    from concurrent.futures import ProcessPoolExecutor  # slow to load

    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(work,))
    try:
        yield from _results(pool, items, max_running=2 * jobs)
    except BrokenExecutor as error:
        raise WildfilterError("a worker process died, so the output is incomplete") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _results(pool: Executor, items: Iterable[Any], max_running: int) -> Iterator[Any]:
    running: deque[Future[Any]] = deque()
    try:
        for item in items:
            with _signals_delayed():  # a pool that is stopped while it starts cannot be shut down
                running.append(pool.submit(_run, item))
            while running and (len(running) > max_running or running[0].done()):
                yield running.popleft().result()
    except (WildfilterError, OSError):  # reading failed: first yield the results so far
        yield from (future.result() for future in running)
        raise
    yield from (future.result() for future in running)


@contextmanager
def _signals_delayed() -> Iterator[None]:
    """Run the handlers of the signals to stop only after the block."""
    parent, arrived, handlers = os.getpid(), [], {}

    def note(number: int, frame: object) -> None:
        if os.getpid() != parent:  # a forked worker that has not yet set its own handlers
            os._exit(1)
        arrived.append(number)

    try:
        for number in _STOPPING if threading.current_thread() is threading.main_thread() else ():
            if callable(signal.getsignal(number)):
                handlers[number] = signal.signal(number, note)
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if arrived:
            signal.raise_signal(arrived[0])


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a forked worker inherits the parent's handler
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """End this worker when its parent dies, since a killed parent cannot stop its workers."""
    from multiprocessing import parent_process  # slow to load

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run(item: Any) -> Any:
    return _work(item)
