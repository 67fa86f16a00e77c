// Knows the model that is being served, and tells the other parts when it changes.

import { $, make, plural } from "./elements.js";
import { call } from "./server.js";

const HUES = [275, 170, 55, 330, 235, 135, 305, 205]; // none is the red of a refusal
const EVERY = 1500; // milliseconds
const listeners = [];
let known = "";
let calls = 0;

export let model = { intents: {}, slots: {} };
export const slotNames = () => [...new Set(Object.values(model.slots).map((slot) => slot.name))];
export const onChange = (listener) => listeners.push(listener);

export function tinted(element, slot) {
  element.dataset.hue = "";
  element.style.setProperty("--hue", HUES.at(slotNames().indexOf(slot) % HUES.length));
  return element;
}

export const slotChip = (slot) => tinted(make("span", "chip", slot), slot);

/** Fetch the model's summary. An edit may leave that as it was, and so is announced with `edited`. */
export async function loadModel({ edited = false } = {}) {
  const mine = ++calls;
  const [reply, error] = await call("v1/model", undefined, { quiet: true, seconds: 10 })
    .then((reply) => [reply], (error) => [null, error]);
  if (edited || error) known = "";
  if (mine !== calls) return;
  $("offline").hidden = !error || Boolean(error.locked);
  if (error || known === JSON.stringify(reply)) return;
  [model, known] = [reply, JSON.stringify(reply)];
  const counts = [plural(Object.keys(model.intents).length, "intent"), plural(slotNames().length, "slot")];
  if (model.lessons) counts.push(plural(model.lessons, "lesson"));
  $("model").textContent = [model.name, model.language, ...counts].join(" · ");
  for (const listener of listeners) listener();
}

export async function followModel() {
  if (!document.hidden) await loadModel();
  setTimeout(followModel, EVERY);
}

addEventListener("unlocked", () => loadModel());
