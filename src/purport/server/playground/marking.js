// The rows in which a lesson's slots are marked: which slot, which words, and what they stand for.

import { $, button, input, make } from "./elements.js";
import { model, slotNames } from "./model.js";
import { marked } from "./results.js";
import { call } from "./server.js";

let text = "";
let marks = [];
let lists = 0;

const points = (string) => [...string].length;

/** Return where the words are: where they were, else as whole words, else anywhere. No two marks overlap. */
function place(words, wanted, taken) {
  const found = [...text.matchAll(new RegExp(`(?=(${words.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")}))`, "giu"))];
  const places = found.map(({ index, 1: heard }) => {
    const [before, after] = [text.slice(0, index), text.slice(index + heard.length)];
    const whole = !/[\p{L}\p{N}]$/u.test(before) && !/^[\p{L}\p{N}]/u.test(after);
    return { start: points(before), end: points(before + heard), whole };
  }).filter(({ start, end }) => taken.every((other) => end <= other.start || other.end <= start));
  return places.find(({ start }) => start === wanted) ?? places.find(({ whole }) => whole) ?? places[0];
}

export function markedSlots() {
  const slots = [];
  for (const { slot, words, value, start } of marks) {
    const found = words.value.trim() && place(words.value.trim(), start, slots);
    words.setCustomValidity(found ? "" : "Give words of the request that no other slot has.");
    const typed = Object.values(model.slots).some((each) => each.name === slot.value && each.type);
    value.disabled = typed;
    if (found) slots.push({ slot: slot.value, start: found.start, end: found.end, value: (!typed && value.value.trim()) || null });
  }
  return slots;
}

export function showMarks() {
  $("lesson-words").replaceChildren(...marked(text, $("marking").disabled ? [] : markedSlots()));
}

function addMark({ slot: name, text: heard = "", start }) {
  const slot = make("select", "", ...slotNames().map((each) => new Option(each, each, false, each === name)));
  slot.ariaLabel = "Slot's name";
  const words = input({ value: heard, ariaLabel: "Its words", placeholder: "Its words" });
  const value = input({ ariaLabel: "Stands for", placeholder: "Stands for (optional)" });
  const entries = Object.assign(make("datalist"), { id: `entries-${++lists}` });
  value.setAttribute("list", entries.id);
  value.onfocus = value.oninput = async () => {
    const key = Object.keys(model.slots).find((each) => model.slots[each].name === slot.value);
    const found = await call("v1/catalog/search", { slot: key, text: value.value || words.value }).catch(() => {});
    entries.replaceChildren(...(found?.candidates ?? []).map((each) => new Option(each.value)));
  };
  const mark = { slot, words, value, start };
  const line = make("div", "mark-row", slot, words, value, entries, button("✕", "Remove this slot", () => {
    marks = marks.filter((other) => other !== mark);
    line.remove();
    $("add-mark").focus();
    showMarks();
  }));
  marks.push(mark);
  $("marks").append(line);
  return mark;
}

export function startMarking(request, slots) {
  [text, marks] = [request, []];
  $("marks").replaceChildren();
  slots.filter((slot) => slot.text).forEach(addMark);
}

$("add-mark").onmousedown = (event) => event.preventDefault(); // keeps the selection
$("add-mark").onclick = () => {
  const selected = $("lesson-words").contains(getSelection().anchorNode) ? getSelection().toString() : "";
  addMark({ text: selected.replace(/\s*\n\s*/g, " ").trim() }).slot.focus();
  showMarks();
};
