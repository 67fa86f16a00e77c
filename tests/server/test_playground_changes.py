"""The pages that change a model: teaching, the review queue and the catalog editor."""

import pytest
from playwright.sync_api import expect

import purport

MARKUP = "<img src=x onerror=alert(1)>"
WEATHER = ["what is the weather like today", "what is the weather today", "how is the weather today"]


@pytest.fixture
def page(open_page, workshop):
    yield open_page(workshop.url, workshop.token)
    if ids := [lesson["id"] for lesson in workshop.owner.get("/v1/lessons").json()["lessons"]]:
        workshop.owner.post("/v1/lessons/undo", json={"ids": ids})


@pytest.fixture
def artists(page, workshop):
    """Open the editor on 60 artists, two of them namesakes. Return a function that lists them as stored."""
    entries = [
        {"name": "Echo", "id": "e1", "aliases": ["the echo", "a|b"], "count": 9, "links": {"town": "Oslo"}},
        {"name": "Echo", "links": {"town": MARKUP}},
        *(f"Band {number}" for number in range(58)),
    ]
    workshop.owner.post("/v1/catalog/replace", json={"slot": "artist", "entries": entries})
    page.get_by_role("button", name="Catalogs").press("Enter")
    page.get_by_label("Slot", exact=True).select_option("artist")
    expect(page.locator("#range")).to_have_text("1 to 25 of 60")

    def stored(text=""):
        found = purport.load(workshop.folder).list_entries("artist", text, limit=99).entries
        return {each.id: (each.name, each.aliases, each.count, each.links) for each in found}

    return stored


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_a_request_is_corrected_by_keyboard_and_the_lesson_undone(page):
    page.keyboard.type(f"🎵 {MARKUP} darken the nook")
    expect(page.locator("#words")).to_contain_text("darken the nook")
    page.get_by_role("button", name="Correct this").press("Enter")
    expect(page.get_by_label("It means")).to_be_focused()
    page.keyboard.type("lights")
    while page.get_by_label("Remove this slot").count():
        page.get_by_label("Remove this slot").first.press("Enter")
    page.get_by_role("button", name="Add a slot").press("Enter")
    page.keyboard.type("room\t")
    page.get_by_label("Its words").press_sequentially("NOOK")
    page.get_by_label("Stands for").fill("Study")
    expect(page.locator("#lesson-words mark span")).to_have_text("nook")
    page.get_by_role("button", name="Check first").press("Enter")
    expect(page.locator("#preview")).to_contain_text("It would add “nook” as a way to say Study")
    page.get_by_label("Its words").press("Enter")
    expect(page.locator("#notice")).to_contain_text("as lights_off")
    expect(page.locator("#slots")).to_contain_text("Study")
    expect(page.get_by_role("button", name="Correct this")).to_be_focused()

    page.get_by_role("button", name="Lessons").press("Enter")
    expect(page.locator("#taught")).to_contain_text(MARKUP)
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").press("Enter")
    assert "darken the [nook](room:Study)" in download.value.path().read_text()
    page.get_by_role("button", name="Drop the lesson").press("Enter")
    expect(page.locator("#taught li")).to_have_count(0)
    expect(page.locator("#slots")).not_to_contain_text("Study")
    page.get_by_role("button", name="Undo").press("Enter")
    expect(page.locator("#taught li")).to_have_count(1)


def test_the_review_leads_to_a_new_intent_a_name_and_a_refusal(page, workshop):
    texts = [*WEATHER, "turn off the lights in the gazebo", f"{MARKUP} who is it", "nice opera"]
    workshop.guest.post("/v1/parse/batch", json={"texts": texts})
    page.get_by_role("button", name="Review").press("Enter")
    expect(page.locator("#waiting")).to_contain_text("6 requests")
    page.get_by_role("button", name="New intent for").press("Enter")
    expect(page.get_by_label("Name of the new intent")).to_have_value("weather_today")
    press(page, "ControlOrMeta+a")
    page.keyboard.type("weather\n")
    expect(page.locator("#notice")).to_contain_text("and 2 more as weather.")
    expect(page.locator("#waiting")).to_contain_text("3 requests")
    page.get_by_role("button", name="Add gazebo").press("Enter")
    expect(page.locator("#waiting")).to_contain_text("2 requests")
    page.get_by_role("button", name=f"Refuse {MARKUP}").press("Enter")
    expect(page.get_by_role("button", name="Teach nice opera")).to_be_focused()
    press(page, "Tab", "Tab", "Enter")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    assert purport.load(workshop.folder).parse("how is the weather").intent == "weather"


def test_a_double_click_removes_one_entry_and_adding_it_back_restores_it(page, artists):
    before = artists()
    for undo in (
        lambda: page.get_by_role("button", name="Undo removing Echo").click(),
        lambda: page.get_by_label("Name to add").press_sequentially("echo\n"),
    ):
        page.get_by_role("button", name="Remove Echo, town: Oslo").dblclick(delay=150)
        expect(page.locator("#notice")).to_contain_text("Removed Echo.")
        expect(page.locator(".removed")).to_have_count(1)
        assert before.keys() - artists().keys() == {"e1"}
        undo()
        expect(page.locator("#notice")).to_contain_text("Undone")
        assert artists() == before


def test_an_entry_is_edited_in_place_and_keeps_its_id(page, artists):
    before = artists("echo")
    page.get_by_role("button", name=f"Edit Echo, town: {MARKUP}").press("Enter")
    page.keyboard.type(f"{MARKUP} | second")
    press(page, "Tab", "7", "Tab")
    page.keyboard.type("Lima\n")
    expect(page.get_by_role("button", name="Edit Echo, town: Lima")).to_be_focused()
    (other,) = before.keys() - {"e1"}
    assert artists("echo") == before | {other: ("Echo", (MARKUP, "second"), 7, {"town": "Lima"})}
    page.get_by_role("button", name="Undo").press("Enter")
    expect(page.locator("#entries li").nth(1)).to_contain_text(f"town: {MARKUP}")
    assert artists("echo") == before


def test_a_namesake_needs_a_link_and_its_undo_spares_the_others(page, artists):
    before = artists()
    page.get_by_label("Name to add").press_sequentially("Echo\n")
    page.get_by_label("town", exact=True).press("Enter")
    expect(page.locator("#notice")).to_contain_text("listed already")
    page.get_by_label("town", exact=True).press_sequentially("Rome\n")
    expect(page.locator("#range")).to_have_text("1 to 3 of 3")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#range")).to_have_text("1 to 2 of 2")
    assert artists() == before


def test_paging_skips_no_entry_after_a_removal(page, artists):
    page.get_by_role("button", name="Remove Band 0").click()
    expect(page.locator(".removed")).to_have_count(1)
    page.get_by_role("button", name="Next").press("Enter")
    expect(page.locator("#entries li").first).to_contain_text("Band 23")
    page.get_by_label("Page", exact=True).fill("3")
    press(page, "Enter")
    expect(page.locator("#range")).to_have_text("51 to 59 of 59")
    page.get_by_label("Find entries").press_sequentially("oslo\n")
    expect(page.locator("#entries li")).to_have_count(1)


def test_the_page_follows_a_model_that_is_swapped_in_and_teaches_what_it_implies(page, workshop, tmp_path):
    page.keyboard.type("turn it way up")
    expect(page.locator("#words")).to_have_text("turn it way up")
    (tmp_path / "purport.yml").write_text("""
        intents:
          greet: [hello there, hi]
          volume: [{text: turn it way up, fixed: {step: 9}}, {text: turn it down, fixed: {step: -1}}]
    """)
    purport.train(tmp_path).save(workshop.folder)
    expect(page.locator("#verdict")).to_contain_text("volume")
    expect(page.locator("#model")).to_contain_text("2 intents")
    page.get_by_role("button", name="Correct this").click()
    expect(page.get_by_label("Its wording implies")).to_have_value('{"step":9}')
    page.get_by_label("Its wording implies").select_option(label="step: -1")
    page.get_by_label("Its wording implies").press("Enter")
    expect(page.locator("#slots")).to_contain_text("-1")
