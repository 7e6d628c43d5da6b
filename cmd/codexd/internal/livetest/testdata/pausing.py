"""The recorder's live states, each held until the test has looked at it too."""

import runpy
import time
from pathlib import Path

import observer
from request import Json
from sandbox import CODEX_HOME

_look = observer.Observer.look
HELD = CODEX_HOME / "held-state"


def look_and_hold(self: observer.Observer, state: str, settle: float = 1.0, **extra: object) -> Json:
    seen = _look(self, state, settle, **extra)
    draft = HELD.with_suffix(".draft")
    draft.write_text(state)
    draft.rename(HELD)
    while HELD.exists():
        time.sleep(0.02)
    return seen


observer.Observer.look = look_and_hold  # type: ignore[method-assign]
globals().update(runpy.run_path(str(Path(observer.__file__).with_name("states.py"))))
