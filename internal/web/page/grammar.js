// The Grammar view: the model's rules, which the user can edit into a new grammar.

import {$, counted, download, fill, h, percent} from "./dom.js";
import {can, choose, edit, fileName, setSentence, state, subject} from "./models.js";
import {ask, latest, reportIn, typingPause} from "./server.js";
import {showTrees} from "./trees.js";

const longestEdited = 500_000; // characters, which fit in a request
const linesOfExcerpt = 500;
const extensions = {nltk: "cfg", "inside-outside": "txt"};

export function prepare({syntaxes}) {
  fill($("syntax"), ...syntaxes.map(syntax => new Option(syntax)));
}

const load = latest(async signal => {
  const {id, method, source} = state.model;
  const present = (text, lead, readOnly = false) => {
    Object.assign($("rules"), {value: text, readOnly});
    $("grammar-lead").textContent = lead;
    $("edit-example").hidden = text != "" && !readOnly;
  };
  $("export").disabled = !can("export");
  if (source != null) {
    present(source, "Words go in quotes; probabilities, in square brackets, are optional. Your edits are kept in this browser.");
  } else if (!can("export")) {
    present("", `The method ${method} has no list of rules. Write some here to begin a grammar of your own.`);
  } else {
    present("", `Listing the rules of ${id}…`, true);
    const {text, rules, kept} = await ask("page/export", {...subject(), to: "nltk"}, signal);
    const size = `${id} has ${counted(rules, "rule")}` + (kept < 1 ? `, once pruned to ${percent(kept)} of its probability` : "");
    if (text.length <= longestEdited) present(text, `${size}. An edit begins a copy.`);
    else present(text.split("\n", linesOfExcerpt).join("\n"), `${size}: too many to edit here. These are the first, and Export gives them all.`, true);
  }
  check();
}, error => error && showProblems([error]));

const check = latest(async signal => {
  const parses = state.sentence.trim() && can("parse");
  if (parses) showTrees($("grammar-trees"), await ask("page/inspect", {...subject(), text: state.sentence}, signal));
  else $("grammar-trees").hidden = true;
  const {warnings} = state.model.method == "grammar" ? await ask("page/describe", subject(), signal) : {warnings: []};
  showProblems(warnings.map(({error, line}) => ({message: error, line, mild: true})));
}, error => {
  if (!error) return;
  $("grammar-trees").classList.add("stale");
  showProblems([error]);
});

function showProblems(problems) {
  fill($("grammar-problems"), ...problems.slice(0, 8).map(({message, line, mild}) =>
    h(mild ? "button.problem.mild" : "button.problem", {onclick: () => selectLine(line ?? 1)},
      message.replace(/^grammar:(\d+)(:\d+)?:/, "Line $1:").replace(/^grammar: /, ""))));
}

function selectLine(number) {
  const lines = $("rules").value.split("\n", number), end = lines.join("\n").length;
  $("rules").setSelectionRange(end - lines.at(-1).length, end);
  $("rules").focus();
}

export function show() {
  $("test-sentence").value = state.sentence;
  load();
}

$("rules").oninput = () => {
  edit($("rules").value);
  $("export").disabled = false;
  check(typingPause);
};
$("test-sentence").oninput = () => {
  setSentence($("test-sentence").value);
  check(typingPause);
};
$("edit-example").onclick = () => {
  state.typed = false;
  choose("example:garden");
  show();
  $("rules").focus();
};
$("export").onclick = () => {
  const to = $("syntax").value, name = fileName(extensions[to] ?? to);
  ask("page/export", {...subject(), to}).then(({text}) => download(name, text), reportIn($("trouble")));
};
