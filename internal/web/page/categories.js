// The Categories view: each label with its examples and rules.

import {$, choice, counted, fill, gauge, h, percent, picture} from "./dom.js";
import {can, need, state, subject} from "./models.js";
import {ask, latest, reportIn} from "./server.js";

const mostListed = 400; // of each kind; the filter finds the rest
let byLabel = new Map();
let chosen = "";

const refresh = latest(async signal => {
  need("show", "has no categories");
  const {facts, categories, growth, fragments, transformations} = await ask("page/describe", subject(), signal);
  byLabel = new Map(categories.map(category => [category.label, category]));
  $("browser").hidden = !categories.length;
  $("facts-card").hidden = false;
  if (fragments.length) {
    tabulate("The commonest fragments of several rules", ["count", "fragment"], fragments.map(({count, tree}) => [count, tree]));
  } else {
    tabulate("The most used transformations", ["uses", "under", "edit", "as in"],
      transformations.map(({uses, left, edit, from, to}) => [uses, left, edit, `${from} ⇒ ${to}`]));
  }
  const {flags, sentences} = state.model;
  const made = flags ? [{name: "options", value: flags}, {name: "text", value: counted(sentences, "sentence")}] : [];
  fill($("facts"), ...[...made, ...facts].flatMap(({name, value}) => [h("dt", {}, name), h("dd", {}, value)]));
  fill($("growth"), ...growth.map(curves => picture(curves, "How the treebank’s rules and words grow")));
  if (categories.length) open(byLabel.has(chosen) ? chosen : categories[0].label);
}, error => {
  reportIn($("categories-problem"))(error);
  if (error) $("browser").hidden = $("listing").hidden = $("facts-card").hidden = true;
});

// Each row begins with a number.
function tabulate(title, headings, rows) {
  $("listing").hidden = !rows.length;
  fill($("listing"), h("div.card-head", {}, h("h2", {}, title)), h("div.table", {tabIndex: 0}, h("table", {},
    h("tr", {}, ...headings.map(heading => h("th.hint", {}, heading))),
    ...rows.map(([number, ...cells]) => h("tr", {},
      h("td.hint", {}, number.toLocaleString("en", {maximumFractionDigits: 1})), ...cells.map(cell => h("td", {}, cell)))))));
}

export function show(label) {
  chosen = label || chosen;
  refresh();
}

function open(label) {
  present(label);
  $("filter").value = "";
  list();
  const row = $("category-list").querySelector(":checked")?.parentElement;
  $("category-list").scrollTop = row?.offsetTop - 80;
}

function list() {
  const wanted = $("filter").value.trim().toLowerCase();
  const matches = [...byLabel.values()].filter(({label, examples}) => [label, ...examples].some(text => text.toLowerCase().includes(wanted)));
  const part = (title, categories) => categories.length ? [
    h("h3", {}, `${title} · ${categories.length}`),
    ...categories.slice(0, mostListed).map(({label, examples, share}) => choice("category", label == chosen, () => present(label),
      h("b", {}, label), h("span", {dir: "auto"}, examples.slice(0, 6).join(" · ")), h("span.hint", {}, percent(share)))),
  ] : [];
  fill($("category-list"), ...part("Phrases", matches.filter(c => c.phrasal)), ...part("Words", matches.filter(c => !c.phrasal)),
    !matches.length && h("h3", {}, "Nothing matches"));
}

function present(label) {
  const {phrasal, share, examples, rules = []} = byLabel.get(chosen = label);
  fill($("category"),
    h("div.card-head", {}, h("h2", {tabIndex: -1}, label), h("span.hint", {}, `${percent(share)} of all ${phrasal ? "phrases" : "words"}`)),
    examples.length && h("h3", {}, "Examples"),
    h("div.chips", {}, ...examples.map(example => h("bdi.chip", {}, example))),
    rules.length && h("h3", {}, "Likeliest rules"),
    ...rules.map(({children, probability}) => h("div.rule", {},
      h("span.hint", {}, percent(probability)), gauge("span.meter", probability),
      h("div.chips", {}, "→", ...(children.length ? children : ["ε"]).map(symbol)))),
    h("div", {id: "pattern"}));
  drawPattern();
}

function symbol(name) {
  if (name == `[${chosen}]`) return h("b", {title: "the head"}, name);
  const category = byLabel.get(name);
  if (!category) return h("bdi.chip", {}, name);
  const onclick = () => {
    open(name);
    $("category").querySelector("h2").focus();
  };
  return h("button", {onclick}, name, h("bdi.hint", {}, category.examples.slice(0, 2).join(" · ")));
}

// A label that is no symbol of the grammar has no pattern.
const drawPattern = latest(async signal => {
  if (!can("generate --all") || !byLabel.get(chosen).phrasal) return;
  const {svg} = await ask("page/pattern", {...subject(), category: chosen}, signal);
  fill($("pattern"), h("h3", {}, "Pattern"), h("p.hint", {}, "Dashed lines lead to alternatives."), picture(svg, `What ${chosen} can stand for`));
}, () => {});

$("filter").oninput = list;
