// Calls the server, with the token, and turns its failures into plain messages.

import { $ } from "./elements.js";

let asking; // the open dialog's answer, which all calls wait for together

const why = () => (sessionStorage.token ? "That token is wrong." : "This needs the server's token.");

function askForToken() {
  asking ??= new Promise((resolve) => {
    const dialog = $("unlock");
    $("unlock-title").textContent = why();
    dialog.returnValue = $("token").value = "";
    dialog.onclose = () => {
      asking = undefined;
      if (dialog.returnValue) sessionStorage.token = $("token").value;
      resolve(Boolean(dialog.returnValue));
    };
    dialog.showModal();
  });
  return asking;
}

/** Send JSON or a Blob. A `quiet` call opens no dialog, and `seconds` is how long to wait for the answer. */
export async function call(path, body, { quiet = false, seconds = 30 } = {}) {
  const token = sessionStorage.token;
  const type = body instanceof Blob ? body.type : "application/json";
  const [response, text] = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": type, ...(token && { Authorization: `Bearer ${token}` }) },
    body: body instanceof Blob ? body : JSON.stringify(body),
    signal: AbortSignal.timeout(1000 * seconds),
  }).then(async (response) => [response, await response.text()]).catch(() => {
    throw new Error("The server does not answer. Is it still running?");
  });
  if ([401, 403].includes(response.status)) {
    if (token !== sessionStorage.token) return call(path, body, { quiet, seconds });
    $("locked-why").textContent = why();
    $("locked").hidden = false;
    if (quiet || !(await askForToken())) throw Object.assign(new Error(why()), { locked: true });
    await checkToken();
    return call(path, body, { quiet, seconds });
  }
  const isJson = response.headers.get("Content-Type") === "application/json";
  if (response.ok) return isJson ? JSON.parse(text) : text;
  const message = (isJson && JSON.parse(text).error) || "The server could not answer that. Its log may say why.";
  throw Object.assign(new Error(message), { final: response.status === 422 });
}

/** Make a change, which may have to wait its turn behind a retrained model. */
export const change = (path, body) => call(path, body, { seconds: 600 });

/** Take the token out of the address, and show or hide the banner by whether it works. */
export async function checkToken() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given) {
    sessionStorage.token = given.replace(/[^ -~]/g, "?"); // no header can carry other characters
    history.replaceState(null, "", location.pathname);
  }
  if (!sessionStorage.token) return;
  await call("v1/lessons", undefined, { quiet: true }).then(() => {
    $("locked").hidden = true;
    dispatchEvent(new Event("unlocked"));
  }, () => {});
}

$("retry-token").onclick = async () => (await askForToken()) && checkToken();
