"""A recorder scenario in which the real Codex uses codexd. The binary is beside this file."""

import json
import subprocess
from pathlib import Path

from sandbox import ENV, HOME
from script import do, function, say, tool_search
from stage import Stage, scenario

CODEXD = str(Path(__file__).with_name("codexd"))


def codexd(*args: str) -> str:
    # Codex does not pass CODEXD_HOME on, so the printed line has to carry it.
    env = {**ENV, "CODEXD_HOME": str(HOME / "codexd data")}
    return subprocess.check_output([CODEXD, *args], env=env, text=True)


@scenario()
def recall(stage: Stage) -> None:
    stage.exec("Store the wombat ledger in integer cents.", say("The ledger now holds cents."))
    stage.run(*json.loads(codexd("mcp", "--print", "--json"))["command"][1:])
    stage.exec(
        "How did we decide to hold money?",
        do(tool_search("search past Codex sessions")),
        do(function("search", expect="Store the wombat ledger in integer cents", query="wombat ledgers")),
        do(function("search", expect="The ledger now holds cents", query="holds cents", **{"in": "replies"})),
        do(function("show", expect="How did we decide to hold money", session="last")),
        say("In integer cents."),
    )
    if json.loads(codexd("status", "--json"))["sessions"] != 2:
        raise RuntimeError("the server did not use the data folder that the line names")


@scenario()
def unarchive(stage: Stage) -> None:
    """The steps before the interactive one are enough for Codex to go on with an archived session."""
    thread = stage.thread()
    thread.turn("Count the quolls.", say("Seven."))
    thread.archive()
    stage.stop()
    *before, last = json.loads(codexd("resume", "last", "--json"))["commands"]
    if not before or last != ["codex", "resume", thread.session.id]:
        raise RuntimeError(f"the plan is {before}, {last}")
    for command in before:
        stage.run(*command[1:])
    stage.exec("Count the quolls again.", say("Eight."), resume=thread.session)
