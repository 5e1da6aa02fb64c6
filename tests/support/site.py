"""The real server, on a free loopback port."""

import threading
import time

from fewest.web.searches import Searches
from fewest.web.server import Server, listen

PATIENCE_SECONDS = 90  # a first search may have to compile


class Site:
    def __init__(self):
        self._port = 0

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self._listener, self.searches = listen(self._port), Searches()
        self._port = self._listener.getsockname()[1]
        self.url, self._server = f"http://127.0.0.1:{self._port}/", Server(self.searches)
        self._thread = threading.Thread(target=self._server.run, args=[[self._listener]])
        self._thread.start()

    def stop(self):
        self._server.should_exit = True
        self._thread.join()
        self._listener.close()

    def wait_for_searches(self, count):
        deadline = time.monotonic() + PATIENCE_SECONDS / 3  # less than a search's own limit
        while len(self.searches.running) != count:
            assert time.monotonic() < deadline, f"{len(self.searches.running)} searches are running, not {count}"
            time.sleep(0.01)
