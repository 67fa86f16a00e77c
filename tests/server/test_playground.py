import io
import json
import wave

import pytest
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"
HEARD = {
    "play mossy gate in the steady": -1,
    "play mossy gate in the study": -1.2,
    "play ida quill in the study": -8,
}
BROKEN_WORDS = """() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = new Range(), broken = [];
  while (walker.nextNode()) {
    for (const word of walker.currentNode.data.matchAll(/\\w+/g)) {
      range.setStart(walker.currentNode, word.index);
      range.setEnd(walker.currentNode, word.index + word[0].length);
      if (range.getClientRects().length > 1) broken.push(word[0]);
    }
  }
  return broken;
}"""


def test_typing_shows_slots_candidates_and_runners_up(page):
    page.keyboard.type("🎵 play mossy gate in the study")
    expect(page.locator("mark span")).to_have_text(["mossy gate", "study"])
    expect(page.locator("#verdict")).to_contain_text("play_music")
    expect(page.locator("#candidates")).to_contain_text("Mossy Gate")
    expect(page.locator("#ranking")).to_contain_text("lights_off")


def test_a_refusal_is_explained_and_an_edit_by_keyboard_mends_it(page, server):
    page.keyboard.type("turn off the lights in the gazebo")
    expect(page.locator("#verdict")).to_contain_text('no room called "gazebo"')
    page.get_by_role("button", name="Catalogs").press("Enter")
    page.get_by_label("Slot", exact=True).select_option("room")
    page.get_by_label("Name to add").press_sequentially("Gazebo\n")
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
    name = f"{MARKUP} Trio"
    page.get_by_label("What was said").fill(f"play {name}")
    page.get_by_role("button", name="Catalogs").click()
    page.get_by_label("Slot", exact=True).select_option("artist")
    page.get_by_label("Find entries").fill(name)
    expect(page.locator("#candidates")).to_contain_text(name)
    expect(page.locator("#entries")).to_contain_text(name)
    expect(page.locator("main img")).to_have_count(0)


def test_the_token_leaves_the_address_bar(page, server):
    page.goto(f"{server.url}/#token={server.token}")
    expect(page).to_have_url(f"{server.url}/")
    assert page.evaluate("sessionStorage.token") == server.token


@pytest.mark.parametrize(
    "pasted",
    [
        "\n".join(f"{text} {score}" for text, score in HEARD.items()),
        "".join(f"{score}\t{text}\r\n\n" for text, score in HEARD.items()),
        json.dumps({"nbest": [{"text": text, "score": score} for text, score in HEARD.items()]}),
    ],
    ids=["spaces", "tabs", "json"],
)
def test_a_pasted_list_shows_why_each_hypothesis_lost(page, pasted):
    page.get_by_label("N-best list").press("Space")
    page.get_by_label("What the recognizer heard").fill(pasted)
    expect(page.locator("#standings .used")).to_contain_text("play mossy gate in the study score -1.2")
    expect(page.locator("#standings .note").last).to_have_text("Lost: the recognizer rated it lower.")


def test_a_slow_server_shows_as_busy_and_a_dead_one_leaves_no_answer(page):
    page.get_by_label("What was said").fill("play ida quill")
    expect(page.locator("#verdict")).to_contain_text("play_music")
    held = []
    page.route("**/v1/**", lambda route: held.append(route))
    page.get_by_label("What was said").fill("set a timer")
    expect(page.get_by_text("Waiting for the server")).to_be_visible()
    expect(page.get_by_label("Result")).to_have_css("opacity", "0.4")
    page.route("**/v1/**", lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"))
    for route in held:
        route.abort()
    expect(page.locator("#problem")).to_contain_text("The server")
    expect(page.locator("#verdict")).to_be_hidden()
    expect(page.locator("#offline")).to_be_visible()
    expect(page.locator("body")).not_to_contain_text("Bad Gateway")
    page.unroute("**/v1/**")
    expect(page.locator("#verdict")).to_contain_text("Refused")
    expect(page.locator("#offline")).to_be_hidden()


def test_a_wrong_token_is_reported_until_the_right_one_is_given(page, server):
    page.goto(f"{server.url}/#token=wrong")
    expect(page.locator("#locked")).to_contain_text(
        "That token is wrong. It is in the address that purport serve"
    )
    page.get_by_label("What was said").fill("play ida quill")
    expect(page.locator("#verdict")).to_contain_text("play_music")
    page.get_by_role("button", name="Enter the token").press("Enter")
    page.keyboard.type(server.token + "\n")
    expect(page.locator("#locked")).to_be_hidden()


def test_a_page_that_may_read_nothing_says_where_the_token_is(open_page, server):
    page = open_page(server.url.replace("127.0.0.1", "purport.localhost"), wait=False)  # not a loopback name
    expect(page.locator("#locked")).to_contain_text("This needs the server's token. It is in the address")
    page.keyboard.type("x")
    expect(page.locator("#problem")).to_contain_text("token")
    expect(page.locator("#locked")).to_be_visible()
    page.get_by_role("button", name="Enter the token").click()
    page.keyboard.type(server.token + "\n")
    expect(page.locator("#model")).to_contain_text("4 intents")


def test_a_recording_is_sent_as_wav_only_if_there_is_a_recognizer(page, server):
    expect(page.get_by_role("button", name="Record")).to_be_hidden()
    summary = server.guest.get("/v1/model").json() | {"recognizer": "any"}
    reply = server.guest.post("/v1/parse", json={"text": "play ida quill"}).json()
    page.route("**/v1/model", lambda route: route.fulfill(json=summary))
    page.route("**/v1/audio", lambda route: route.fulfill(json=reply))
    page.get_by_role("button", name="Record", exact=True).press("Enter")
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    page.wait_for_timeout(700)
    with page.expect_request("**/v1/audio") as sent:
        page.keyboard.press("Enter")
    expect(page.get_by_label("What was said")).to_have_value("play ida quill")
    expect(page.locator("#slots")).to_contain_text("Ida Quill")
    with wave.open(io.BytesIO(sent.value.post_data_buffer)) as sound:
        assert sound.getparams()[:3] == (1, 2, 16_000)
        assert len(sound.readframes(10**6)) == 2 * sound.getnframes() > 0


def test_no_word_is_broken_on_a_phone(page):
    page.get_by_label("What was said").fill("play copper finch in the cellar and set a timer for ten minutes")
    expect(page.locator("#then")).to_contain_text("set_timer")
    assert page.evaluate(BROKEN_WORDS) == []
    page.get_by_role("button", name="Catalogs").click()
    expect(page.locator("#entries li").first).to_be_visible()
    assert page.evaluate(BROKEN_WORDS) == []
