"""The end of a job’s threads."""

import threading

from lcgui.base.steps import in_thread
from lcgui.workspace.jobs import Job, Scheduler


def test_shutting_down_stops_the_threads_of_present_and_dropped_work():
    """Or the program would stay, unseen, until their fits had ended."""
    scheduler, ended, before = Scheduler(), [], set(threading.enumerate())

    def endless():
        while not ended:
            yield None

    job = Job(scheduler)
    for _ in range(2):
        job.start(in_thread(endless()), None, first_slice=0.05)
    threads = set(threading.enumerate()) - before
    scheduler.shut_down()
    for each in threads:
        each.join(10)
    alive = [each.is_alive() for each in threads]
    ended.append(True)
    assert alive and not any(alive)
