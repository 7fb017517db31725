"""A browser's tab on the desk."""

from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.desk.course import TOKEN

expect.set_options(timeout=30_000)


class Tab:
    def __init__(self, page, home):
        self.page, self.home = page, home

    def open(self, path="/", **query):
        self.page.goto(f"{self.home}{path}?{urlencode({'token': TOKEN} | query)}")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text, *keys):
        self.page.keyboard.type(text)
        self.press(*keys)

    def go(self, key, heading):
        with self.page.expect_navigation():
            self.press(key)
        self.shows("h1", heading)

    def shows(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)

    def texts(self, selector):
        return [" ".join(each.split()) for each in self.page.locator(selector).all_inner_texts()]
