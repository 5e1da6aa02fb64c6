"""Finding things on the page as a reader would, and boards to try it with."""

import os
from urllib.parse import urlencode

from playwright.sync_api import expect

IS_FIREFOX = os.environ.get("FEWEST_BROWSER") == "firefox"
PHONE = {"width": 360, "height": 740}
FIFTEEN = "14,1,9,6/4,8,12,5/7,2,3,0/10,11,13,15"  # Korf's board 12, which takes 45 moves to blank-first
HARD = "24,23,22,21,20/19,18,17,16,15/14,13,12,11,10/9,8,7,6,5/4,3,2,1,0"  # no test could wait for its proof


def address(view, **fields):
    return f"#{view}?{urlencode(fields)}"


def control(page, name):
    """A field or a menu."""
    return page.get_by_label(name, exact=True).and_(page.locator("input, textarea, select"))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, *names):
    for name in names:
        button(page, name).first.click()


def expect_text(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def expect_board(page, rows):
    expect(page.locator(".board")).to_have_attribute("aria-label", f"Board: {rows}")
