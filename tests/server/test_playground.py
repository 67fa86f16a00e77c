import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, server):
    """A phone-sized page that may raise no error and load nothing from elsewhere."""
    page, faults = browser.new_page(viewport={"width": 360, "height": 740}), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))
    page.goto(server.url)
    expect(page.locator("#known")).to_contain_text("play_music")
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.close()
    assert not faults


def test_typing_shows_slots_candidates_and_runners_up(page):
    page.keyboard.type("🎵 play mossy gate in the study")
    expect(page.locator("mark span")).to_have_text(["mossy gate", "study"])
    expect(page.locator("#verdict")).to_contain_text("play_music")
    expect(page.locator("#candidates")).to_contain_text("Mossy Gate")
    expect(page.locator("#ranking")).to_contain_text("lights_off")


def test_a_refusal_is_explained_and_an_edit_by_keyboard_mends_it(page, server):
    page.keyboard.type("turn off the lights in the gazebo")
    expect(page.locator("#verdict")).to_contain_text('no room called "gazebo"')
    page.get_by_label("Slot", exact=True).select_option("room")
    page.get_by_label("Name to find or add").fill("Gazebo")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Token", exact=True)).to_be_focused()
    page.keyboard.type(server.token + "\n")
    expect(page.locator("#slots")).to_contain_text("Gazebo")
    page.get_by_label("Remove Gazebo").press("Enter")
    expect(page.locator("#verdict")).to_contain_text("Refused")


def test_further_commands_are_shown(page):
    page.get_by_label("What was said").fill("play mossy gate and set a timer for ten minutes")
    expect(page.locator("#then")).to_contain_text("set_timer")
    expect(page.locator("#then table")).to_contain_text("600")
    expect(page.locator("mark span")).to_have_text(["mossy gate", "ten minutes"])


def test_enter_follows_up_until_the_user_starts_over(page):
    page.keyboard.type("set a timer\n")
    expect(page.locator("#after")).to_contain_text("set a timer")
    with page.expect_request("**/explain") as sent:
        page.get_by_label("What was said").fill("ten minutes")
    assert sent.value.post_data_json["previous"]["text"] == "set a timer"
    expect(page.locator("#verdict")).to_contain_text("set_timer")
    page.get_by_role("button", name="Follow up").click()
    expect(page.locator("#after")).to_contain_text("ten minutes")
    page.get_by_role("button", name="Start over").click()
    expect(page.locator("#after")).to_be_hidden()
    with page.expect_request("**/explain") as sent:
        page.keyboard.type("x")
    assert "previous" not in sent.value.post_data_json


def test_markup_stays_text(page):
    name = "<img src=x onerror=alert(1)> Trio"
    page.get_by_label("What was said").fill(f"play {name}")
    page.get_by_label("Slot", exact=True).select_option("artist")
    page.get_by_label("Name to find or add").fill(name)
    expect(page.locator("#candidates")).to_contain_text(name)
    expect(page.locator("#entries")).to_contain_text(name)
    expect(page.locator("main img")).to_have_count(0)


def test_the_token_leaves_the_address_bar(page, server):
    page.goto(f"{server.url}/#token={server.token}")
    expect(page).to_have_url(f"{server.url}/")
    assert page.evaluate("sessionStorage.token") == server.token
