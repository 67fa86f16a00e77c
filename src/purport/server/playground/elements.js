// Everything that comes from the server is put in the page as text nodes, never as markup.

export const $ = (id) => document.getElementById(id);
export const percent = (share) => `${Math.round(100 * share)}%`;
export const number = (count) => count.toLocaleString("en");
export const plural = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;

export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter(Boolean));
  return element;
}

export const row = (...cells) => make("tr", "", ...cells.map((cell) => make("td", "", ...[cell].flat())));
export const fill = (table, rows) => $(table).tBodies[0].replaceChildren(...rows);
export const aside = (text) => text && make("small", "", ` ${text}`);
export const said = (text, tag = "span") => Object.assign(make(tag, "said", text), { dir: "auto" });
export const input = (properties) =>
  Object.assign(make("input"), { dir: "auto", autocomplete: "off", spellcheck: false, ...properties });

export function gauge(share, label = percent(share)) {
  const bar = make("i");
  bar.style.setProperty("--share", percent(share));
  return make("span", "gauge", bar, make("span", "", label));
}

/** Return a handler that ignores the second click of a pair, and any event while it is still at work. */
export function once(act) {
  let working = false;
  return async (event) => {
    event.preventDefault();
    if (working || event.detail > 1) return;
    const source = event.currentTarget;
    working = source.ariaBusy = true;
    try {
      await act(event);
    } finally {
      working = source.ariaBusy = false;
    }
  };
}

export function button(label, name, act, className = "quiet") {
  return Object.assign(make("button", className, label), { type: "button", ariaLabel: name, onclick: once(act) });
}

/** Return a function that shows the reply to its latest call only. Until then, `region` is marked as busy. */
export function latest({ ask, show, region, problem, clear }) {
  let calls = 0;
  return async (...given) => {
    const mine = ++calls;
    $(region).ariaBusy = true;
    const [reply, error] = await ask(...given).then((reply) => [reply], (error) => [null, error]);
    if (mine !== calls) return;
    $(region).ariaBusy = false;
    $(problem).textContent = error?.message ?? "";
    if (error) clear();
    else show(reply);
  };
}
