// The dialog in which a request is corrected, and what is said of the outcome.

import { $, input, make, once, plural, said } from "./elements.js";
import { markedSlots, showMarks, startMarking } from "./marking.js";
import { model, slotNames } from "./model.js";
import { perform } from "./notice.js";
import { summary } from "./results.js";
import { call, change } from "./server.js";

const MOST_BROKEN = 5;
const [REFUSE, NEW] = [0, 1]; // the places of the choices before the intents
const DONE = { adds: "It added", breaks: "It broke", misses: "It is still not as taught:" };
const SUPPOSED = { adds: "It would add", breaks: "It would break", misses: "It would still not be as taught:" };
let request; // its text and context
let guessed = []; // the values that the model took the wording to imply
let others = []; // further requests, each with its checkbox

const hasIntents = () => Object.keys(model.intents).length > 0;
const isChosen = (choice) => hasIntents() && $("intent").selectedIndex === choice;

function describe({ lesson, result, learned, broken }, tense) {
  const names = lesson.names.map(({ slot, name, alias }) =>
    make("p", "", `${tense.adds} ${alias ? `“${alias}” as a way to say ${name}` : `“${name}”`} to the catalog of ${slot}.`));
  const damage = broken.slice(0, MOST_BROKEN).map(({ intent, result }) =>
    make("li", "", said(result.text, "q"), ` should be ${intent ?? "refused"} `, summary(result)));
  const count = broken.length ? plural(broken.length, "known example") : "no known example";
  return [
    ...(learned ? [] : [make("p", "problem", `${tense.misses} `, summary(result))]),
    ...names,
    make("p", broken.length ? "problem" : "", `${tense.breaks} ${count}.`),
    make("ul", "damage", ...damage),
  ];
}

/** Teach lessons together. Return the change, as `perform` takes it. */
export async function teach(lessons, isNew = false) {
  const { outcomes } = await change("v1/teach/batch", { lessons, new: isNew });
  const ids = outcomes.map(({ lesson }) => lesson.id);
  const [{ text, intent }] = lessons;
  const what = `“${text}”${ids.length > 1 ? ` and ${ids.length - 1} more` : ""}`;
  return {
    label: intent ? `Taught ${what} as ${intent}.` : hasIntents() ? `Taught to refuse ${what}.` : `Taught ${what}.`,
    details: describe(outcomes[0], DONE),
    undo: () => change("v1/lessons/undo", { ids }),
    ids,
  };
}

/** Offer the sets of values that the chosen intent's wordings imply, the one most like the model's guess first. */
function offerImplied() {
  const choices = $("intent").selectedIndex > NEW && Object.hasOwn(model.fixed, $("intent").value) ? model.fixed[$("intent").value] : [];
  const named = (fixed) => Object.entries(fixed).map(([slot, value]) => `${slot}: ${value}`);
  const fit = (fixed) => named(fixed).reduce((sum, pair) => sum + (guessed.includes(pair) ? 1 : -1), 0);
  const options = choices.toSorted((a, b) => fit(b) - fit(a)).map((fixed) => new Option(named(fixed).join(", ") || "Nothing more", JSON.stringify(fixed)));
  $("implied").replaceChildren(...options);
  $("implying").hidden = !options.length;
}

function update(event) {
  if (!event || event.target === $("intent")) offerImplied();
  $("new-intent").hidden = $("new-intent").disabled = !isChosen(NEW);
  $("marking").hidden = $("marking").disabled = isChosen(REFUSE) || !slotNames().length;
  $("alike").hidden = !others.length || !isChosen(NEW);
  $("preview").replaceChildren();
  $("teach-problem").textContent = "";
  showMarks();
}

/** Open the dialog, filled in with the model's best guess or with the name for a new intent. */
export async function openLesson({ text, context }, { newIntent, alike = [], inTurn } = {}) {
  const guess = await call("v1/explain", { text, context, refuse: false }).then(({ result }) => result, () => ({ slots: [] }));
  request = { text, context };
  guessed = [
    ...guess.slots.filter(({ text }) => !text).map(({ slot, value }) => `${slot}: ${value}`),
    ...(guess.needs ?? []).map((slot) => `${slot}: (from the caller)`),
  ];
  const intents = Object.keys(model.intents).sort().map((name) => new Option(name, name, false, name === guess.intent));
  $("intent").replaceChildren(new Option("Nothing: refuse it"), new Option("A new intent…"), ...intents);
  if (newIntent) $("intent").selectedIndex = NEW;
  $("new-intent").value = newIntent ?? "";
  $("one-command").hidden = !inTurn && !guess.then;
  $("meaning").hidden = !hasIntents();
  others = alike.map((other) => ({ other, box: input({ type: "checkbox", checked: true }) }));
  $("others").replaceChildren(...others.map(({ other, box }) => make("label", "check", box, said(other.text))));
  startMarking(text, newIntent ? [] : [guess, ...(guess.then ?? [])].flatMap(({ slots }) => slots));
  update();
  $("teach").showModal();
  $(newIntent ? "new-intent" : hasIntents() ? "intent" : "add-mark").focus();
}

async function submit({ submitter }) {
  const chosen = isChosen(NEW) ? $("new-intent").value.trim() : $("intent").value;
  const intent = isChosen(REFUSE) || !hasIntents() ? null : chosen;
  const lessons = [
    { ...request, intent, fixed: JSON.parse($("implied").value || "{}"), slots: $("marking").disabled ? [] : markedSlots() },
    ...others.filter(({ box }) => isChosen(NEW) && box.checked).map(({ other }) => ({ ...other, intent, slots: [] })),
  ];
  $("teach-problem").textContent = "";
  try {
    if (submitter === $("check")) {
      const { outcomes } = await change("v1/teach/batch", { lessons, new: isChosen(NEW), dry_run: true });
      $("preview").replaceChildren(...describe(outcomes[0], SUPPOSED));
    } else {
      const step = await teach(lessons, isChosen(NEW));
      $("teach").close();
      await perform(() => step);
    }
  } catch (error) {
    $("teach-problem").textContent = error.message;
  }
}

$("lesson").oninput = update;
$("lesson").onsubmit = once(submit);
$("lesson").onkeydown = (event) => {
  if (event.key !== "Enter" || event.target.tagName !== "SELECT") return;
  event.preventDefault();
  $("lesson").requestSubmit();
};
$("cancel-lesson").onclick = () => $("teach").close();
