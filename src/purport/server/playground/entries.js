// One row of the catalog editor: as it is listed, while it is edited, and once it is removed.

import { addEntry, removeEntry, updateEntry } from "./editing.js";
import { aside, button, input, make, number, once, said } from "./elements.js";
import { perform, undo } from "./notice.js";

const linksOf = ({ links }) => Object.entries(links).map(([column, value]) => `${column}: ${value}`);
const labelled = (label, ...fields) => make("label", "", make("span", "", label), ...fields);

/** Have a change's undo put the row back as it was or, if the row has left the page, list the page anew. */
const restoring = (item, catalog, entry) => (step) => ({
  ...step,
  undo: () => step.undo().then(() => (item.isConnected ? listed(item, catalog, entry) : catalog.reload())),
});

function replace(item, className, ...children) {
  const hadFocus = item.contains(document.activeElement) || document.activeElement === document.body;
  item.className = className;
  item.replaceChildren(...children);
  if (hadFocus && item.isConnected) item.querySelector("input, button").focus();
  return item;
}

export function listed(item, catalog, entry) {
  const name = [entry.name, ...linksOf(entry)].join(", ");
  const facts = [entry.count && `count ${number(entry.count)}`, `weight ${entry.weight.toFixed(2)}`, `id ${entry.id}`];
  const about = make("div", "",
    make("div", "summary", said(entry.name, "b"), ...linksOf(entry).map((link) => make("span", "chip plain", link))),
    entry.aliases.length && make("div", "aliases", aside("also "), said(entry.aliases.join(" · "))));
  const remove = async () => {
    const step = await perform(() => removeEntry(catalog.slot, entry).then(restoring(item, catalog, entry)));
    // The row keeps its place and its height, so that no other Remove comes under the pointer.
    if (step) replace(item, "removed", about, details, make("div", "row", button("Undo", `Undo removing ${name}`, () => undo(step)), make("span", "gap")));
  };
  const details = make("div", "note", facts.filter(Boolean).join(" · "));
  return replace(item, "", about, details, make("div", "row",
    button("Edit", `Edit ${name}`, () => editing(item, catalog, entry)),
    button("Remove", `Remove ${name}`, remove)));
}

/** An entry with no id is a new one. */
export function editing(item, catalog, entry) {
  const aliases = input({ value: entry.aliases.join(" | "), placeholder: "one | another" });
  const count = input({ type: "number", min: 0, step: "any", value: entry.count ?? "" });
  const columns = [...new Set([...catalog.links, ...Object.keys(entry.links)])];
  const links = columns.map((column) => [column, input({ value: entry.links[column] ?? "" })]);
  const extra = [input({ ariaLabel: "New link's column", placeholder: "column" }), input({ ariaLabel: "New link's value", placeholder: "value" })];
  const leave = () => (entry.id ? listed(item, catalog, entry) : item.remove());

  async function save() {
    const pairs = [...links.map(([column, field]) => [column, field.value]), [extra[0].value.trim().toLowerCase(), extra[1].value]];
    const retyped = aliases.value !== entry.aliases.join(" | ");
    const changes = {
      aliases: retyped ? [...new Set(aliases.value.split("|").map((alias) => alias.trim()).filter(Boolean))] : entry.aliases,
      count: count.value ? count.valueAsNumber : null,
      links: Object.fromEntries(pairs.map(([column, value]) => [column, value.trim()]).filter(([, value]) => value)),
    };
    const saving = () => (entry.id ? updateEntry(catalog.slot, entry, changes) : addEntry(catalog.slot, { ...entry, ...changes }));
    if (!(await perform(() => saving().then(restoring(item, catalog, entry))))) return;
    if (entry.id) listed(item, catalog, { ...entry, ...changes });
    else catalog.reload();
  }

  const form = make("form", "entry-form",
    make("div", "title", said(entry.name, "b"), aside(entry.id ? `id ${entry.id}` : "is listed already. Give this one a link that tells it apart.")),
    labelled("Aliases", aliases), labelled("Count", count),
    ...links.map(([column, field]) => labelled(column, field)),
    make("div", "field", make("span", "", "Another link"), make("div", "row", ...extra)),
    make("div", "row title", make("button", "", "Save"), button("Cancel", "Cancel", leave)));
  form.oninput = () => { extra[0].required = Boolean(extra[1].value.trim()); };
  form.onsubmit = once(save);
  form.onkeydown = ({ key }) => { if (key === "Escape") leave(); };
  return replace(item, "editing", form);
}
