"""Uses each part of an installed fewest that depends on packaged files. Run it away from the checkout."""

import re
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import fewest


def count_up(number):
    yield "add 1", number + 1
    yield "double", 2 * number


assert "site-packages" in fewest.__file__, fewest.__file__
compiled = fewest.solve(1, count_up, 1000, engine="native")
assert (compiled.cost, compiled.engine) == (14, "native"), compiled
assert fewest.tiles.solve("8 6 7/2 5 4/3 0 1").cost == 31

command = [sys.executable, "-m", "fewest"]
assert "7 crossings" in subprocess.check_output([*command, "river", "farmer", "--save", "farmer.html"], text=True)

with subprocess.Popen([*command, "serve", "--port", "0", "--no-open"], stdout=subprocess.PIPE, text=True) as server:
    try:
        address = re.search(r"http://\S+", server.stdout.readline())[0]
        fetch = build_opener(ProxyHandler({})).open
        script = re.search(r'src="/?([^"]+\.js)"', fetch(address).read().decode())[1]
        assert b"import" in fetch(address + script).read()
    finally:
        server.terminate()
print(f"The installed package works on Python {sys.version.split()[0]}.")
