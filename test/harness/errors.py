"""The ways in which a tool can fail to give an answer."""


class HarnessError(Exception):
    """Base of the errors below."""


class MissingTool(HarnessError):
    """A judge or runner is not installed. Tests skip, except in CI."""


class Rejected(HarnessError):
    """A tool refused its input; the message is the tool's."""


class RunnerDied(HarnessError):
    """A tool crashed or ran out of time."""
