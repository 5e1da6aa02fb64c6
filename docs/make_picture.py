"""Make the README's picture from the real page: python docs/make_picture.py. It needs Chromium and an emoji font."""

import re
import shutil
import subprocess
import sys
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

PICTURE = Path(__file__).with_name("picture.png")
QUIET = ["--disable-background-networking", "--disable-component-update"]
HEIGHT, GAP = 764, 12
# Each view: its address, its width, its colours, and how many steps into the solution it is.
VIEWS = [
    ("#river?river=farmer", 1060, "light", 3),
    ("#tiles?board=5,1,7,3/9,2,11,4/13,6,15,8/0,10,14,12", 380, "dark", 6),
]


def photograph(browser, address, width, colours, steps):
    size = {"width": width, "height": HEIGHT}
    page = browser.new_page(viewport=size, color_scheme=colours, reduced_motion="reduce", locale="en")
    page.goto(address)
    for name in ["Solve", *["Next step"] * steps]:
        page.get_by_role("button", name=name, exact=True).click()
    expect(page.locator(".counter")).to_contain_text(f"{steps} /")
    page.mouse.move(0, 0)
    return Image.open(BytesIO(page.screenshot()))


def main():
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
    command = [sys.executable, "-m", "fewest", "serve", "--port", "0", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
        try:
            site = re.search(r"http\S+", server.stdout.readline())[0]
            browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
            wide, narrow = (photograph(browser, site + address, *rest) for address, *rest in VIEWS)
        finally:
            server.terminate()
    picture = Image.new("RGB", (wide.width + GAP + narrow.width, HEIGHT), "white")
    picture.paste(wide)
    picture.paste(narrow, (wide.width + GAP, 0))
    picture.save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
