"""Translate the exceptions that cross the boundary between C++ and Python."""

import re
import threading
from collections.abc import Callable
from typing import Any

_SOURCE_LOCATION = re.compile(r"^\S+:\d+:\n(ITK ERROR: \w+\(\w+\): )?")


class _CallbackState(threading.local):
    """The exception of the last failed callback on this thread, until it is raised again."""

    error: BaseException | None = None


_callback_state = _CallbackState()


def record_errors(callback: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a `callback` for C++, which discards its exception, so that `translate_errors` can raise that again."""

    def call(*arguments: Any) -> Any:
        try:
            return callback(*arguments)
        except BaseException as error:
            _callback_state.error = error
            raise

    return call


def translate_errors(function: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a `function` that calls C++.

    If a callback failed during the call, its exception replaces the RuntimeError. Otherwise the message loses the
    C++ source location.
    """

    def call(*arguments: Any, **keywords: Any) -> Any:
        # A callback that failed under an unwrapped caller, such as a stock ITK filter, leaves its exception behind.
        stale_error = _callback_state.error
        try:
            return function(*arguments, **keywords)
        except RuntimeError as error:
            callback_error, _callback_state.error = _callback_state.error, None
            if callback_error is None or callback_error is stale_error:
                error.args = (_SOURCE_LOCATION.sub("", str(error)),)
                raise
        raise callback_error

    return call
