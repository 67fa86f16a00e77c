// Lists the lessons, to undo or export them.

import { $, aside, button, latest, make, once } from "./elements.js";
import { model, onChange } from "./model.js";
import { perform, settle } from "./notice.js";
import { marked } from "./results.js";
import { call, change } from "./server.js";
import { teach } from "./teaching.js";

let shown;

async function undoLesson({ id, names, new: isNew, ...lesson }) {
  await perform(async () => {
    await change("v1/lessons/undo", { ids: [id] });
    settle((step) => step.ids?.includes(id));
    return { label: `Dropped the lesson on “${lesson.text}”.`, undo: () => teach([lesson], isNew) };
  });
  $("lessons").focus();
}

function item(lesson) {
  const refused = !lesson.intent && Object.keys(model.intents).length;
  const words = Object.assign(make("div", "words small", ...marked(lesson.text, lesson.slots)), { dir: "auto" });
  const meaning = (lesson.intent || refused) && make("span", `chip ${refused ? "against" : "for"}`, lesson.intent ?? "refuse");
  const notes = [
    lesson.context && `after “${lesson.context}”`,
    ...Object.entries(lesson.fixed).map(([slot, value]) => `${slot}: ${value}`),
    ...lesson.slots.filter(({ value }) => value !== null).map(({ slot, value }) => `${slot}: ${value}`),
    lesson.intent && !Object.hasOwn(model.intents, lesson.intent) && "unused, as the model no longer has this intent",
  ];
  return make("li", "",
    make("div", "", words, meaning, aside(notes.filter(Boolean).join(" · "))),
    make("div", "row", button("Drop", `Drop the lesson on ${lesson.text}`, () => undoLesson(lesson))));
}

function show({ lessons = [] } = {}) {
  const state = JSON.stringify([lessons, model.intents]);
  if (state === shown) return; // or the keyboard would lose its place
  shown = state;
  $("taught").replaceChildren(...lessons.toReversed().map(item));
  $("export").hidden = !lessons.length;
}

const load = latest({
  ask: (quiet) => call("v1/lessons", undefined, { quiet }), show, clear: show, region: "lessons", problem: "lessons-problem",
});

$("export").onclick = once(() => perform(async () => {
  const href = URL.createObjectURL(new Blob([await call("v1/lessons/export")], { type: "application/yaml" }));
  Object.assign(make("a"), { href, download: "lessons.yml" }).click();
  URL.revokeObjectURL(href);
  return { label: "Put lessons.yml in the project, and list it under “data” in purport.yml." };
}));
$("lessons").addEventListener("opened", () => load(false));
for (const listen of [onChange, (listener) => addEventListener("unlocked", listener)]) {
  listen(() => $("lessons").hidden || load(true));
}
