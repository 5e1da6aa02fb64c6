"""Runs the README's examples, and each part of an installed fewest that depends on packaged files.

Run it away from the checkout.
"""

import doctest
import json
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import metadata
from urllib.request import ProxyHandler, Request, build_opener

import fewest

COMMAND = shutil.which("fewest", path=sysconfig.get_path("scripts"))


def count_up(number):
    yield "add 1", number + 1
    yield "double", 2 * number


def output_of(*words):
    return subprocess.check_output([COMMAND, *words], text=True)


def check_readme():
    readme = metadata("fewest").json["description"]
    unfenced = re.sub(r"^```.*", "", readme, flags=re.MULTILINE)  # or a fence would count as an example's output
    examples = doctest.DocTestParser().get_doctest(unfenced, {}, "README", None, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert outcome.attempted and not outcome.failed
    line, expected = re.search(r"^\$ (?:uv run )?fewest (.*)\n([^`$]*)", readme, re.MULTILINE).groups()
    printed = output_of(*shlex.split(line))
    assert doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS), printed


def check_web_page():
    with subprocess.Popen([COMMAND, "serve", "--port", "0", "--no-open"], stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            fetch = build_opener(ProxyHandler({})).open
            script = re.search(r'src="/?([^"]+\.js)"', fetch(address).read().decode())[1]
            assert b"import" in fetch(address + script).read()
            assert b"export" in fetch(address + "player/player.js").read()
            question = json.dumps({"board": "867254301"}).encode()
            answer = fetch(Request(address + "api/solve", question, {"Content-Type": "application/json"})).read()
            assert b'"cost":31' in answer, answer
        finally:
            server.terminate()


assert "site-packages" in fewest.__file__, fewest.__file__
check_readme()
compiled = fewest.solve(1, count_up, 1000, engine="native")
assert (compiled.cost, compiled.engine) == (14, "native"), compiled
for picture in ("farmer.html", "farmer.gif"):
    assert "7 crossings" in output_of("river", "farmer", "--save", picture)
assert "travessias" in output_of("river", "farmer", "--lang", "pt")
fewest.trace(1, count_up, 10).save("lesson.html")
check_web_page()
print(f"The installed package works on Python {sys.version.split()[0]}.")
