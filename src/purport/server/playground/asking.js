// The form that asks for a parse: of a text, an n-best list or a recording, alone or in a conversation.

import { $, latest, make, said } from "./elements.js";
import { readHypotheses } from "./hypotheses.js";
import { model, onChange, slotNames, tinted } from "./model.js";
import { onRecording } from "./recording.js";
import { showExplanation, summary } from "./results.js";
import { call } from "./server.js";
import { openLesson } from "./teaching.js";

const QUIET = { quiet: true }; // no dialog may interrupt the typing
let turns = []; // the results that the next request follows up on
let shown; // the explanation on the page
let audio; // the recording that the text came from, until the text is changed

const field = () => $($("as-list").checked ? "nbest" : "text");

async function ask() {
  const typed = field().value;
  const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const options = { context: $("context").value, refuse: $("refuse").checked, timezone, previous: turns.at(-1) };
  let decided;
  if (audio) decided = { result: await call("v1/audio", audio, { seconds: 120 }) };
  else if (!typed.trim()) return undefined;
  else if ($("as-list").checked) decided = await call("v1/explain/nbest", { nbest: readHypotheses(typed), ...options }, QUIET);
  const explanation = await call("v1/explain", { text: decided?.result.text ?? typed, ...options }, QUIET);
  return { ...explanation, ...decided, ...options, typed };
}

function show(explanation) {
  shown = explanation;
  $("answer").hidden = !shown;
  $("welcome").hidden = Boolean(shown);
  if (!shown) return;
  if (audio) shown.typed = $("text").value = shown.result.text;
  $("follow").hidden = false;
  showExplanation(shown);
}

const explain = latest({ ask, show, clear: show, region: "try", problem: "problem" });

function converse(results) {
  turns = results;
  audio = undefined;
  $("after").hidden = !turns.length;
  $("turns").replaceChildren(...turns.map((result) => make("li", "", said(result.text, "q"), summary(result))));
  $("turns").scrollTop = $("turns").scrollHeight;
  field().value = "";
  field().focus();
}

/** Make the request a turn of the conversation. Its result stays on the page until the next is typed. */
async function followUp(event) {
  event.preventDefault();
  const typed = field().value;
  if (!typed.trim()) return;
  if (shown?.typed !== typed || $("try").ariaBusy === "true") await explain(); // it may lag behind the typing
  if (shown?.typed !== typed || field().value !== typed) return;
  converse([...turns, shown.result]);
  $("follow").hidden = true;
  shown.typed = undefined;
}

/** Ask again after a change. A last turn that is still on the page is taken back into the field for that. */
function askAgain() {
  if (shown && !field().value && shown.result === turns.at(-1)) {
    const [focused, text] = [document.activeElement, shown.result.text];
    converse(turns.slice(0, -1));
    field().value = text;
    focused.focus();
  }
  explain();
}

$("ask").oninput = ({ target }) => {
  if (target === $("audio")) return;
  audio = undefined;
  $("one").hidden = $("as-list").checked;
  $("many").hidden = !$("as-list").checked;
  if (target === $("as-list")) $("nbest").value ||= $("text").value;
  explain();
};
$("ask").onsubmit = $("follow").onclick = followUp;
$("nbest").onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) ? followUp(event) : true;
$("forget").onclick = () => {
  converse([]);
  explain();
};
$("correct").onclick = () => openLesson({ text: shown.result.text, context: shown.context }, { inTurn: Boolean(shown.previous) });
$("try").addEventListener("opened", () => field().focus());

onRecording((recorded) => {
  converse([]);
  $("as-list").checked = $("one").hidden = false;
  $("many").hidden = true;
  audio = recorded;
  explain();
});

onChange(() => {
  $("known").replaceChildren(
    ...Object.keys(model.intents).map((intent) => make("li", "chip", intent)),
    ...slotNames().map((slot) => tinted(make("li", "chip", `{${slot}}`), slot)),
  );
  $("record").hidden = $("from-file").hidden = !model.recognizer;
  askAgain();
});
