// The review queue: groups of doubtful requests to teach, and names to add.

import { addAlias, addEntry } from "./editing.js";
import { $, aside, button, latest, make, plural, said } from "./elements.js";
import { model, onChange, slotChip } from "./model.js";
import { perform } from "./notice.js";
import { summary } from "./results.js";
import { call, change } from "./server.js";
import { openLesson, teach } from "./teaching.js";

const asRequest = ({ result, context }) => ({ text: result.text, context });

function group({ requests, new_intent: newIntent }) {
  const [first, ...others] = requests;
  const request = asRequest(first);
  const times = requests.reduce((sum, each) => sum + each.times, 0);
  const alike = others.length && make("details", "",
    make("summary", "", `${plural(others.length, "other wording")}`),
    make("ul", "", ...others.map(({ result }) => make("li", "", said(result.text)))));
  const dismiss = async () => {
    await change("v1/review/dismiss", { requests: requests.map(asRequest) });
    return { label: `Dismissed ${plural(requests.length, "request")}.` };
  };
  return make("li", "",
    make("div", "", make("div", "", said(request.text, "b"), aside(times > 1 && `${times} times`)), summary(first.result), alike),
    make("div", "row",
      newIntent && button("New intent", `New intent for ${request.text}`, () => openLesson(request, { newIntent, alike: others.map(asRequest) }), ""),
      button("Teach", `Teach ${request.text}`, () => openLesson(request), "outline"),
      Object.keys(model.intents).length && button("Refuse", `Refuse ${request.text}`, () => perform(() => teach([{ ...request, intent: null, slots: [] }]))),
      button("Dismiss", `Dismiss ${request.text}`, () => perform(dismiss))));
}

function name({ slot, text, times, request, nearest }) {
  const about = make("div", "", said(text, "b"), " ", slotChip(model.slots[slot]?.name ?? slot), aside(times > 1 && `${times} times`));
  return make("li", "tall",
    make("div", "", about, make("div", "note", said(request, "q"))),
    make("div", "row",
      button("Add", `Add ${text}`, () => perform(() => addEntry(slot, { name: text })), "outline"),
      ...nearest.map((entry) => button(`It is ${entry}`, `${text} is ${entry}`, () => perform(() => addAlias(slot, entry, text))))));
}

function show({ groups = [], names = [], waiting } = {}) {
  const place = [...$("groups").children].findIndex((item) => item.contains(document.activeElement));
  $("waiting").textContent = waiting ? `${plural(waiting, "request")} to review, the most useful first` : "Requests to review";
  $("groups").replaceChildren(...groups.map(group));
  $("names").replaceChildren(...names.map(name));
  // Keep the keyboard where it was, so that one lesson follows another.
  if (place >= 0) ($("groups").children[Math.min(place, groups.length - 1)]?.querySelector(".outline") ?? $("queue")).focus();
}

const load = latest({
  ask: (quiet) => call("v1/review", undefined, { quiet }), show, clear: show, region: "review", problem: "review-problem",
});

function open(quiet) {
  $("review-off").hidden = model.review !== false;
  $("queue").hidden = $("lacking").hidden = !model.review;
  if (model.review && !$("review").hidden) load(quiet);
}

$("reload-review").onclick = () => open(false);
$("review").addEventListener("opened", () => open(false));
addEventListener("unlocked", () => open(true));
onChange(() => open(true));
