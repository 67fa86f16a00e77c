// Shows a result, and why it came out so.

import { $, aside, fill, gauge, make, percent, row, said } from "./elements.js";
import { slotChip, tinted } from "./model.js";

const FATES = {
  chosen: "Chosen.",
  same_meaning: "It means the same as the chosen one.",
  unread: "Not weighed, as it is too far down the list.",
  fewer_commands: "Lost: it would do only part of the request.",
  refused: "Lost: it would be refused.",
  barred: "Lost: it drops a negation or a target that the recognizer's favourite has.",
  outvoted: "Lost: the others, taken together, say otherwise.",
  recognizer: "Lost: the recognizer rated it lower.",
  wording: "Lost: its wording is less like the project's examples.",
  names: "Lost: its names fit the catalogs less well.",
  language_model: "Lost: the language model finds it less likely.",
};

const allSlots = ({ slots, then = [] }) => [...slots, ...then.flatMap((command) => command.slots)];

/** Return the pieces of a text, with its slots marked. */
export function marked(text, slots) {
  const points = [...text]; // offsets count code points, and strings here do not
  const pieces = [];
  let done = 0;
  for (const { slot, start, end } of slots.toSorted((a, b) => a.start - b.start)) {
    if (start < done || start === end) continue; // commands may share words
    const mark = make("mark", "", make("span", "", points.slice(start, end).join("")), make("small", "", slot));
    pieces.push(points.slice(done, start).join(""), tinted(mark, slot));
    done = end;
  }
  return [...pieces, points.slice(done).join("")];
}

/** Return a result in one line. */
export function summary(result) {
  if (result.refusal) return make("span", "summary", make("span", "chip against", "refused"), result.refusal.message);
  return make("span", "summary", ...[result, ...(result.then ?? [])].flatMap(({ intent, confidence, slots }) => [
    intent && make("span", "chip for", `${intent} ${percent(confidence)}`),
    ...slots.map(({ slot, value }) => tinted(make("span", "chip", `${slot}: ${value}`), slot)),
  ]));
}

function showVerdict({ refusal, intent, domain, confidence }) {
  $("verdict").className = refusal ? "refused" : "";
  $("verdict").replaceChildren(...(refusal
    ? [make("strong", "", "Refused"), make("span", "chip", refusal.reason.replaceAll("_", " ")), make("p", "", refusal.message)]
    : [
      make("strong", "", intent ?? "Slots"),
      domain ? make("span", "chip plain", domain) : "",
      intent ? make("span", "chip sure", `${percent(confidence)} sure`) : "",
    ]));
}

function slotRows({ slots, needs = [] }, unsaid) {
  return slots.map((slot) => {
    const others = slot.alternatives.map((other) => `${other.value} ${percent(other.confidence)}`).join(", ");
    const value = [make("b", "", String(slot.value)), others && make("div", "", aside(`or ${others}`))];
    const how = !slot.text ? unsaid : slot.match ?? (slot.value === slot.text ? "as heard" : "read");
    return row(slotChip(slot.slot), value, how, gauge(slot.confidence));
  }).concat(needs.map((slot) => row(slotChip(slot), "for the caller to fill", "", "")));
}

function showCommands(result, unsaid) {
  fill("slots", slotRows(result, unsaid));
  $("then").replaceChildren(...(result.then ?? []).flatMap((command) => [
    make("h2", "", "Then ", make("strong", "", command.intent), ` ${percent(command.confidence)} sure`),
    make("table", "", make("tbody", "", ...slotRows(command, unsaid))),
  ]));
}

function showReasons({ result, previous, cues, factors, scope_threshold: threshold }) {
  $("intents").hidden = !result.ranking.length;
  fill("ranking", result.ranking.map((each) => row([each.intent, aside(each.domain)], gauge(each.confidence))));
  const product = Object.entries(factors).map(([name, share]) => `${name} ${percent(share)}`).join(" × ");
  const whole = Object.values(factors).reduce((a, b) => a * b);
  const how = Math.abs(whole - result.confidence) < 0.01 ? `: ${product}` : "";
  $("scope").textContent = `Confidence ${percent(result.confidence)}${how}. It acts over ${percent(threshold)}.`;
  // The cues are those of the text as one command by itself.
  $("cues").hidden = $("cues-title").hidden = Boolean(result.then || (previous && !how));
  $("cues").replaceChildren(...cues.map(({ text, weight }) => {
    if (Math.abs(weight) < 0.05) return make("li", "chip plain", text);
    const [side, sign] = weight > 0 ? ["for", "+"] : ["against", "−"];
    return make("li", `chip ${side}`, `${text} ${sign}${Math.abs(weight).toFixed(1)}`);
  }));
}

function showCandidates({ result, candidates }) {
  const used = (found) => allSlots(result).some((slot) => slot.slot === found.slot && slot.id === found.id);
  const best = candidates.toSorted((a, b) => used(b) - used(a) || b.weight - a.weight).slice(0, 12);
  fill("candidates", best.map((found) => {
    const name = [found.value, used(found) && aside("chosen")];
    const line = row(name, slotChip(found.slot), found.match, gauge(found.weight, found.weight.toFixed(2)));
    line.classList.toggle("used", used(found));
    return line;
  }));
}

function showStandings(standings = []) {
  $("list").hidden = !standings.length;
  fill("standings", standings.map(({ result, score, share, fate }) => {
    const heard = make("div", "", said(result.text || "(silence)"), score !== null && aside(`score ${score}`));
    const line = row([heard, summary(result), make("div", "note", FATES[fate])], gauge(share));
    line.classList.toggle("used", fate === "chosen");
    return line;
  }));
}

export function showExplanation(explanation) {
  const { result, previous, standings } = explanation;
  showVerdict(result);
  $("words").replaceChildren(...marked(result.text, allSlots(result)));
  showCommands(result, previous ? "implied or carried over" : "implied");
  showReasons(explanation);
  showCandidates(explanation);
  showStandings(standings);
  $("json").textContent = JSON.stringify(result, null, 2);
}
