// Changes to a catalog. Each returns what `perform` needs to announce and undo it.

import { call, change } from "./server.js";

const fields = ({ name, id, aliases, count, links }) => ({ name, id, aliases, count, links });
const send = (action, slot, ...entries) => change(`v1/catalog/${action}`, { slot, entries: entries.map(fields) });

/** Return the entries with just this name. */
export async function namesakes(slot, name) {
  const { entries } = await call("v1/catalog/list", { slot, text: name, limit: 1000 });
  return entries.filter((entry) => entry.name === name.normalize());
}

export async function addEntry(slot, entry) {
  const before = await namesakes(slot, entry.name);
  const covers = (other) => Object.entries(entry.links ?? {}).every(([column, value]) => other.links[column] === value);
  if (before.some(covers)) throw new Error(`${entry.name} is listed already. A namesake needs a link that tells it apart.`);
  await send("add", slot, entry);
  const added = (await namesakes(slot, entry.name)).filter(({ id }) => !before.some((other) => other.id === id));
  return { label: `Added ${entry.name}.`, undo: () => send("remove", slot, ...added) };
}

/** The entry keeps its id, even one that was made from the links that it had. */
export async function updateEntry(slot, old, entry) {
  await send("add", slot, { ...old, ...entry });
  return { label: `Changed ${old.name}.`, undo: () => send("add", slot, old) };
}

export async function addAlias(slot, name, alias) {
  const [entry] = (await namesakes(slot, name)).toSorted((a, b) => b.count - a.count);
  if (!entry) throw new Error(`${name} is no longer listed.`);
  return { ...(await updateEntry(slot, entry, { aliases: [...entry.aliases, alias] })), label: `“${alias}” now means ${name}.` };
}

export async function removeEntry(slot, entry) {
  const { changed } = await send("remove", slot, entry);
  if (!changed) throw new Error(`${entry.name} was removed already.`);
  return { label: `Removed ${entry.name}.`, undo: () => send("add", slot, entry), removed: { slot, name: entry.name } };
}
