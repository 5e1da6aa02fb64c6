"""Listens on loopback until Ctrl-C."""

import socket
import sys
import threading
import webbrowser
from contextlib import suppress

import uvicorn

from fewest.errors import InputError
from fewest.web.app import create_app
from fewest.web.searches import Searches

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8015
MAX_CONNECTIONS = 200
SWITCH_SECONDS = 0.0005  # an interpreted search holds the GIL this long each time that a request needs it


def serve(port: int | None = None, open_browser: bool = True) -> None:
    """Serve the page until Ctrl-C, and print its address. Port 0 is any free one, as is None if 8015 is taken."""
    usual_switch = sys.getswitchinterval()
    with listen(port) as listener:
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        print(f"fewest is at {address} (Ctrl-C stops it)", flush=True)
        if open_browser:  # in a thread, since some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        try:
            sys.setswitchinterval(SWITCH_SECONDS)
            with suppress(KeyboardInterrupt):
                Server(Searches()).run([listener])
        finally:
            sys.setswitchinterval(usual_switch)


def listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(InputError):
            return listen(USUAL_PORT)
        return listen(0)
    if not isinstance(port, int) or not 0 <= port < 1 << 16:
        raise InputError(f"port must be a whole number from 0 to 65535, not {port!r}")
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {str(error.strerror).partition(' (')[0].lower()}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each line of an answer could wait 40 ms
    return listener


class Server(uvicorn.Server):
    def __init__(self, searches: Searches) -> None:
        self.searches = searches
        app = create_app(searches)
        super().__init__(
            uvicorn.Config(
                app,
                log_level="warning",
                lifespan="off",
                ws="none",
                proxy_headers=False,
                limit_concurrency=MAX_CONNECTIONS,
                timeout_graceful_shutdown=2,
            )
        )

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self.searches.close()  # uvicorn would wait for their answers
        await super().shutdown(sockets)
