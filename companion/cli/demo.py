"""`companion demo`: a short ambush, played through real clients on a throwaway server."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from tempfile import TemporaryDirectory

import typer

from companion.cli.terminal import show
from companion.wording import describe
from protocol.errors import Refusal
from protocol.replica import Json

SCENE = "abbey"
PLAYERS = {"Mira": "mira", "Bram": "bram"}

# What happens, whose client sends it, and the command.
AMBUSH: list[tuple[str, str, str, Json]] = [
    ("Bram waits in a corner of the porch.", "Bram", "move", {"token": "bram", "path": [[22.5, 62.5]]}),
    ("Mira carries her torch into the nave.", "Mira", "move", {"token": "mira", "path": [[72.5, 52.5]]}),
    ("She goes on.", "Mira", "move", {"token": "mira", "path": [[72.5, 52.5]]}),
    ("She goes on, warily.", "Mira", "move", {"token": "mira", "path": [[72.5, 52.5]]}),
    ("An arrow flies from the choir stalls.", "GM", "attack", {"token": "vex", "target": "mira", "ranged": True}),
    ("The GM calls for initiative.", "GM", "start-combat", {"tokens": ["mira", "bram", "snikt", "grub", "vex"]}),
]


def demo() -> None:
    """Start a throwaway server, play an ambush in the demo dungeon, and print what the GM and each player learn."""
    import asyncio

    typer.secho("Starting a server. The very first start also compiles its geometry.", dim=True, err=True)
    with _throwaway_server() as link:
        asyncio.run(_play(link))
    typer.echo("\nTo play it yourself, run `companion serve` and open the link that it prints.")


@contextmanager
def _throwaway_server() -> Iterator[str]:
    # On Windows the server's files can stay open for a moment after it ends, and its output is not UTF-8.
    with TemporaryDirectory(prefix="companion-demo-", ignore_cleanup_errors=True) as folder:
        command = [sys.executable, "-m", "companion", "serve", "--port=0", "--log-level=warning", "--data", folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", errors="replace") as server:
            try:
                link = next(
                    (found[0] for line in server.stdout or () if (found := re.search(r"\S+#key=\S+", line))), None
                )
                if link is None:
                    raise Refusal("unavailable", "The demo's server did not start.")
                yield link
            finally:
                server.terminate()


async def _play(link: str) -> None:
    from companion.client import Client

    async with AsyncExitStack() as stack:
        clients = {"GM": (gm := await stack.enter_async_context(Client(link)))}
        for name, token in PLAYERS.items():
            seat = await gm.send("create-seat", name=name, role="player", scene=SCENE, tokens=[token])
            clients[name] = await stack.enter_async_context(Client(link, seat["key"]))
        feeds = {name: await client.follow(SCENE) for name, client in clients.items()}
        typer.echo(f"{gm.scenes[SCENE].snapshot['name']}. The GM, Mira's player and Bram's each have a connection.")

        for story, sender, kind, fields in AMBUSH:
            result = await clients[sender].send(kind, scene=SCENE, **fields)
            typer.secho(f"\n{story}{' Something stops her.' if result.get('halted') else ''}", bold=True)
            for name, client in clients.items():
                await client.send("list-scenes")  # Its answer comes after any update that the command caused.
                updates = feeds[name].pending()
                lines = [line for each in updates for line in describe(each.frame.get("events", ()), each.snapshot)]
                for index, line in enumerate(lines):
                    show(line, f"  {'' if index else name:6}")
                if not lines:
                    typer.secho(f"  {name:6}(no news)", dim=True)
