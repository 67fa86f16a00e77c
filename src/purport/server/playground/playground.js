// Everything that comes from the server is put in the page as text nodes, never as markup.

const $ = (id) => document.getElementById(id);
const percent = (share) => `${Math.round(100 * share)}%`;
const plural = (count, one, many) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
const HUES = [275, 170, 55, 330, 235, 135, 305, 205]; // none is the red of a refusal
let slotNames = []; // in the order of their hues
let shown, previous; // the result on the page, and the one that it follows up on

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child) => child !== null));
  return element;
}

const row = (...cells) => make("tr", "", ...cells.map((cell) => make("td", "", ...[cell].flat())));
const fill = (table, rows) => $(table).tBodies[0].replaceChildren(...rows);
const aside = (text) => (text ? make("small", "", ` ${text}`) : null);

function gauge(share, label = percent(share)) {
  const bar = make("i");
  bar.style.setProperty("--share", percent(share));
  return make("span", "gauge", bar, make("span", "", label));
}

function tinted(element, slot) {
  element.dataset.hue = "";
  element.style.setProperty("--hue", HUES.at(slotNames.indexOf(slot) % HUES.length));
  return element;
}

const slotChip = (slot) => tinted(make("span", "chip", slot), slot);

// Calling the server

function takeTokenFromAddress() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) {
    sessionStorage.setItem("token", token);
    history.replaceState(null, "", location.pathname);
  }
}

async function askForToken() {
  const dialog = $("unlock");
  dialog.returnValue = $("token").value = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  if (dialog.returnValue) sessionStorage.setItem("token", $("token").value);
  return Boolean(dialog.returnValue);
}

async function call(path, body) {
  const token = sessionStorage.getItem("token");
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: body && JSON.stringify(body),
  }).catch(() => Promise.reject(new Error("The server does not answer. Is it still running?")));
  if ([401, 403].includes(response.status) && (await askForToken())) return call(path, body);
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

/** Return a handler that shows the reply to its latest call only, or the error in `messageBox`. */
function latest(messageBox, ask, show) {
  let calls = 0;
  return async (...given) => {
    const mine = ++calls;
    try {
      const reply = await ask(...given);
      if (mine === calls) show(reply);
    } catch (error) {
      if (mine === calls) $(messageBox).textContent = error.message;
    }
  };
}

// The model

const loadModel = latest("problem", () => call("v1/model"), (model) => {
  const intents = Object.keys(model.intents);
  slotNames = [...new Set(Object.values(model.slots).map((slot) => slot.name))];
  const counts = [plural(intents.length, "intent", "intents"), plural(slotNames.length, "slot", "slots")];
  $("model").textContent = [model.name, model.language, ...counts].join(" · ");
  $("known").replaceChildren(
    ...intents.map((intent) => make("li", "chip", intent)),
    ...slotNames.map((slot) => tinted(make("li", "chip", `{${slot}}`), slot)),
  );
  const chosen = $("slot").value;
  const editable = Object.entries(model.slots).filter(([, slot]) => slot.entries || !slot.type);
  $("slot").replaceChildren(...editable.map(([name, slot]) => {
    const label = `${name} · ${plural(slot.entries, "entry", "entries")}${slot.closed ? " · closed" : ""}`;
    return new Option(label, name, false, name === chosen);
  }));
  $("catalog").hidden = !editable.length;
});

// A request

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

const allSlots = ({ slots, then = [] }) => [...slots, ...then.flatMap((command) => command.slots)];

function showWords(result) {
  const points = [...result.text]; // offsets count code points, and strings here do not
  const pieces = [];
  let done = 0;
  for (const slot of allSlots(result).filter((slot) => slot.text).sort((a, b) => a.start - b.start)) {
    if (slot.start < done) continue; // commands may share words
    const mark = make("mark", "", make("span", "", slot.text), make("small", "", slot.slot));
    pieces.push(points.slice(done, slot.start).join(""), tinted(mark, slot.slot));
    done = slot.end;
  }
  $("words").replaceChildren(...pieces, points.slice(done).join(""));
}

function slotRows({ slots, needs = [] }) {
  const unsaid = previous ? "implied or carried over" : "implied";
  return slots.map((slot) => {
    const others = slot.alternatives.map((other) => `${other.value} ${percent(other.confidence)}`).join(", ");
    const value = [make("b", "", String(slot.value)), others ? make("div", "", aside(`or ${others}`)) : null];
    const how = !slot.text ? unsaid : slot.match ?? (slot.value === slot.text ? "as heard" : "read");
    return row(slotChip(slot.slot), value, how, gauge(slot.confidence));
  }).concat(needs.map((slot) => row(slotChip(slot), "for the caller to fill", "", "")));
}

function showCommands(result) {
  fill("slots", slotRows(result));
  $("then").replaceChildren(...(result.then ?? []).flatMap((command) => [
    make("h2", "", "Then ", make("strong", "", command.intent), ` ${percent(command.confidence)} sure`),
    make("table", "", make("tbody", "", ...slotRows(command))),
  ]));
}

function showReasons({ result, cues, candidates, factors, scope_threshold: threshold }) {
  $("intents").hidden = !result.ranking.length;
  fill("ranking", result.ranking.map((each) => row([each.intent, aside(each.domain)], gauge(each.confidence))));
  const product = Object.entries(factors).map(([name, share]) => `${name} ${percent(share)}`).join(" × ");
  $("scope").textContent = `Confidence ${percent(result.confidence)}: ${product}. It acts over ${percent(threshold)}.`;
  $("cues").replaceChildren(...cues.map(({ text, weight }) => {
    if (Math.abs(weight) < 0.05) return make("li", "chip plain", text);
    const [side, sign] = weight > 0 ? ["for", "+"] : ["against", "−"];
    return make("li", `chip ${side}`, `${text} ${sign}${Math.abs(weight).toFixed(1)}`);
  }));
  const used = (found) => allSlots(result).some((slot) => slot.slot === found.slot && slot.id === found.id);
  const best = candidates.toSorted((a, b) => used(b) - used(a) || b.weight - a.weight).slice(0, 12);
  fill("candidates", best.map((found) => {
    const name = [found.value, used(found) ? aside("chosen") : null];
    const line = row(name, slotChip(found.slot), found.match, gauge(found.weight, found.weight.toFixed(2)));
    line.classList.toggle("used", used(found));
    return line;
  }));
}

const explain = latest("problem", () => {
  const text = $("text").value;
  const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const options = { context: $("context").value, refuse: $("refuse").checked, timezone, previous };
  return text && call("v1/explain", { text, ...options });
}, (explanation) => {
  $("problem").textContent = "";
  $("answer").hidden = !explanation;
  $("welcome").hidden = Boolean(explanation);
  shown = explanation.result;
  if (!explanation) return;
  slotNames = [...new Set([...allSlots(shown).map((slot) => slot.slot), ...slotNames])];
  showVerdict(shown);
  showWords(shown);
  showCommands(shown);
  showReasons(explanation);
  $("json").textContent = JSON.stringify(shown, null, 2);
});

/** Start a request that follows up on the result or, with none, a new conversation. */
function follow(result) {
  previous = result;
  $("after").hidden = !result;
  $("earlier").textContent = result?.text ?? "";
  $("text").value = "";
  $("text").focus();
  explain();
}

async function followUp() {
  const text = $("text").value;
  await explain(); // the result on the page may lag behind the typing
  if (text && shown?.text === text && $("text").value === text) follow(shown);
}

// The catalogs

const search = latest("edited", () => {
  const text = $("name").value;
  return text.trim() && call("v1/catalog/search", { slot: $("slot").value, text });
}, (reply) => {
  if (reply && !reply.candidates.length) $("edited").textContent ||= "No entry is like that.";
  fill("entries", (reply.candidates ?? []).map((found) => {
    const isNamesake = reply.candidates.some((other) => other !== found && other.value === found.value);
    const remove = make("button", "quiet", "Remove");
    remove.ariaLabel = `Remove ${found.value}`;
    remove.onclick = () => edit("remove", $("slot").value, { name: found.value, id: found.id });
    return row([found.value, aside(`weight ${found.weight.toFixed(2)}${isNamesake ? ` · id ${found.id}` : ""}`)], remove);
  }));
});

const edit = latest("edited", async (action, slot, entry) => {
  const { changed } = await call(`v1/catalog/${action}`, { slot, entries: [entry] });
  return changed ? `${action === "add" ? "Added" : "Removed"} ${entry.name}.` : "Nothing changed.";
}, (message) => {
  $("edited").textContent = message;
  $("name").focus();
  for (const update of [loadModel, search, explain]) update();
});

$("ask").oninput = explain;
$("follow").onclick = followUp;
$("text").onkeydown = (event) => {
  if (event.key === "Enter" && !event.isComposing) followUp();
};
$("forget").onclick = () => follow(undefined);
$("find").oninput = () => {
  $("edited").textContent = "";
  search();
};
$("ask").onsubmit = $("find").onsubmit = (event) => event.preventDefault();
$("add").onclick = () => {
  const name = $("name").value.trim();
  if (name) edit("add", $("slot").value, { name });
  else $("name").focus();
};
addEventListener("hashchange", takeTokenFromAddress);

takeTokenFromAddress();
await loadModel();
explain();
