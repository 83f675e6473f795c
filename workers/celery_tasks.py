"""The tasks as a Celery application, which spreads them over any number of workers."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager

from celery import Celery
from kombu.exceptions import OperationalError

from ladder.bus import BusError, RedisBus
from workers import broker
from workers.app import CONCURRENCY, LONGEST_QUEUE, QUEUE, Tasks
from workers.context import Context
from workers.running import embedded_worker, run_worker


class CeleryTasks(Tasks):
    def __init__(self, context: Context, redis_url: str) -> None:
        for name in [name for name in os.environ if name.startswith("CELERY_")]:  # they would win over our settings
            del os.environ[name]
        self._app, self._redis = Celery("showring", fixups=[]), RedisBus(redis_url)
        self._app.conf.update(
            **broker.settings_for(redis_url),
            task_default_queue=QUEUE,
            task_ignore_result=True,
            task_publish_retry=False,
            broker_connection_max_retries=None,
            broker_connection_retry_on_startup=True,
            broker_channel_error_retry=True,
            worker_enable_remote_control=False,
            worker_cancel_long_running_tasks_on_connection_loss=True,  # it bears on no task of ours, but warns if unset
            worker_hijack_root_logger=False,
        )
        super().__init__(context)

    def send(self, name: str, *arguments: object, queue: str = QUEUE) -> None:
        if self._redis.backlog(queue) < LONGEST_QUEUE:
            try:
                self._app.send_task(name, (self._redis.time(), *arguments), queue=queue, ignore_result=True)
            except OperationalError as error:
                raise BusError(f"can't reach Redis: {error}") from error

    def working(self, queue: str = QUEUE, concurrency: int = CONCURRENCY) -> AbstractContextManager[None]:
        return embedded_worker(self._app, queue, concurrency)

    def work_until_stopped(self) -> None:
        run_worker(self._app)

    def _register(self, name: str, run: Callable[..., None]) -> None:
        def task(*arguments: object) -> None:  # Celery reads a plain function's name and signature
            run(*arguments)

        self._app.task(name=name, shared=False, lazy=False)(task)
