// Starts the page, and shows the view that the address names.

import {$, download} from "./dom.js";
import {choose, fileName, loadModels, state, subject} from "./models.js";
import {ask, reportIn, send} from "./server.js";
import * as categories from "./categories.js";
import * as generate from "./generate.js";
import * as grammar from "./grammar.js";
import * as learn from "./learn.js";
import * as parse from "./parse.js";

const views = new Map(Object.entries({learn, parse, categories, grammar, generate}));
const report = reportIn($("trouble"));
const theme = document.documentElement.style;
let home = "learn";

function show() {
  const [, wanted, detail] = location.hash.match(/^#?([^/]*)\/?(.*)/);
  const name = views.has(wanted) ? wanted : home;
  for (const link of document.querySelectorAll("nav a")) {
    const isCurrent = link.hash == `#${name}`;
    $(`${link.hash.slice(1)}-view`).hidden = !isCurrent;
    link.ariaCurrent = isCurrent ? "page" : null;
    if (isCurrent) document.title = `${link.textContent} · Espalier`;
  }
  report(null);
  views.get(name).show?.(decodeURIComponent(detail));
}

async function downloadModel() {
  if (state.model.source != null) download(fileName("cfg"), state.model.source);
  else download(fileName("esp"), await (await send("page/save", subject())).blob());
}

theme.colorScheme = localStorage.getItem("theme") ?? "";
$("theme").onclick = () => {
  const isDark = theme.colorScheme ? theme.colorScheme == "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem("theme", theme.colorScheme = isDark ? "light" : "dark");
};

for (const box of document.querySelectorAll(".sentence")) {
  box.onkeydown = event => { if (event.key == "Enter" && !event.isComposing) event.preventDefault(); };
}

try {
  const form = await ask("page/form");
  await loadModels(sessionStorage.getItem("model"), form.given);
  if (form.given) home = "parse";
  learn.prepare(form);
  grammar.prepare(form);
  $("download").onclick = () => downloadModel().catch(report);
  $("model").onchange = () => {
    choose($("model").value);
    show();
  };
  addEventListener("hashchange", show);
  addEventListener("learned", show);
  show();
} catch (error) {
  report(error);
}
