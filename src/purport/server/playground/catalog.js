// The catalog editor: finds entries, pages through them, and adds new ones.

import { addEntry, namesakes } from "./editing.js";
import { $, latest, make, number, once, plural } from "./elements.js";
import { editing, listed } from "./entries.js";
import { model, onChange } from "./model.js";
import { lastChange, perform, undo } from "./notice.js";
import { call } from "./server.js";

const SIZE = 25;
let offset = 0;
let catalog; // what the rows on the page need to know of theirs
let modelId;

async function ask(wanted = offset) {
  const [slot, text] = [$("slot").value, $("query").value];
  if (!slot) return { entries: [], total: 0, links: [], offset: 0 };
  const page = await call("v1/catalog/list", { slot, text, offset: wanted, limit: SIZE });
  if (wanted && !page.entries.length) return ask(Math.max(Math.ceil(page.total / SIZE) - 1, 0) * SIZE);
  const alike = text.trim() && !page.total ? await call("v1/catalog/search", { slot, text, limit: 3 }) : {};
  return { ...page, slot, offset: wanted, alike: alike.candidates?.map(({ value }) => value) };
}

function show({ entries = [], total = 0, links, slot, alike, offset: first = 0 } = {}) {
  [offset, catalog] = [first, { slot, links, reload: () => load() }];
  $("entries").replaceChildren(...entries.map((entry) => listed(make("li"), catalog, entry)));
  const none = alike?.length ? `No entry has that. These sound like it: ${alike.join(", ")}.` : "No entries.";
  $("range").textContent = total ? `${number(offset + 1)} to ${number(offset + entries.length)} of ${number(total)}` : none;
  $("paging").classList.toggle("single", total <= SIZE && !offset);
  $("page").max = Math.ceil(total / SIZE);
  $("page").value = Math.ceil(offset / SIZE) + 1;
  $("pages").textContent = `of ${number(Math.ceil(total / SIZE))}`;
  $("earlier").ariaDisabled = !offset;
  $("later").ariaDisabled = offset + entries.length >= total;
}

const load = latest({ ask, show, clear: show, region: "entries", problem: "catalog-problem" });

/** A name that was just removed comes back with all that it had. */
async function add() {
  const [slot, name] = [$("slot").value, $("name").value.trim()];
  const removal = lastChange(({ removed }) => removed?.slot === slot && removed.name.toLowerCase() === name.toLowerCase());
  const isListed = !removal && (await namesakes(slot, name).catch(() => [])).length;
  if (removal) {
    await undo(removal);
  } else if (!isListed) {
    const undoable = (step) => ({ ...step, undo: () => step.undo().then(() => load()) });
    if (!(await perform(() => addEntry(slot, { name }).then(undoable)))) return;
  }
  $("name").value = "";
  $("query").value = isListed ? name : "";
  await load(0);
  if (!isListed) return;
  const item = make("li");
  $("entries").prepend(item);
  editing(item, catalog, { name, aliases: [], links: {} }).querySelector("input").focus();
}

function turn(button, to) {
  if ($(button).ariaDisabled !== "true") load(to);
}

$("slot").oninput = $("query").oninput = () => load(0);
$("find").onsubmit = once(() => load(0));
$("add").onsubmit = once(add);
$("paging").onsubmit = once(() => load(($("page").valueAsNumber - 1) * SIZE));
$("earlier").onclick = () => turn("earlier", Math.max(offset - SIZE, 0));
$("later").onclick = () => turn("later", offset + $("entries").querySelectorAll("li:not(.removed)").length);
$("catalog").addEventListener("opened", () => load());

onChange(() => {
  const chosen = $("slot").value;
  const editable = Object.entries(model.slots).filter(([, slot]) => slot.entries || !slot.type);
  $("slot").replaceChildren(...editable.map(([name, slot]) => {
    const label = `${name} · ${plural(slot.entries, "entry", "entries")}${slot.closed ? " · closed" : ""}`;
    return new Option(label, name, false, name === chosen);
  }));
  document.querySelector("[data-page=catalog]").hidden = !editable.length;
  // After an edit the rows stay where they are. Only another model, or a return from a failure, lists them anew.
  const stale = modelId !== model.id || $("catalog-problem").textContent;
  if (stale && !$("catalog").hidden && !$("entries").querySelector(".editing")) load();
  modelId = model.id;
});
