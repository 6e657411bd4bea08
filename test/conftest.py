"""A test that needs a missing judge or runner is skipped, except in CI, where it fails."""

import os
from collections.abc import Generator

import pytest

from harness import MissingTool


def _skip_if_tool_is_missing() -> Generator[None, None, None]:
    try:
        return (yield)
    except MissingTool as error:
        if os.environ.get("CI") == "true":
            raise
        pytest.skip(str(error))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup() -> Generator[None, None, None]:
    return (yield from _skip_if_tool_is_missing())


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call() -> Generator[None, None, None]:
    return (yield from _skip_if_tool_is_missing())
