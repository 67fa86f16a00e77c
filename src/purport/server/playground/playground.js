// Starts the page, and switches between its parts.

import "./asking.js";
import "./catalog.js";
import "./lessons.js";
import "./review.js";
import { $ } from "./elements.js";
import { followModel } from "./model.js";
import { checkToken } from "./server.js";

const tabs = [...document.querySelectorAll("[data-page]")];

function open(name) {
  for (const tab of tabs) {
    tab.ariaCurrent = tab.dataset.page === name ? "page" : null;
    $(tab.dataset.page).hidden = tab.dataset.page !== name;
  }
  $(name).dispatchEvent(new Event("opened"));
}

for (const tab of tabs) tab.onclick = () => open(tab.dataset.page);
addEventListener("hashchange", checkToken);
open("try");
checkToken();
followModel();
