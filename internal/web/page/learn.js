// The Learn view: a text and a method go in, and news of the learning comes back.

import {$, counted, fill, h, picture} from "./dom.js";
import {can, loadModels, state, writtenGrammars} from "./models.js";
import {news, reportIn, send} from "./server.js";

const report = reportIn($("learn-problem"));
const longestShown = 300_000; // characters; a text area crawls with more
let form;
let longText = null; // of a file whose beginning alone is shown
let job = null;

export function prepare(served) {
  form = served;
  const group = (label, kind) =>
    h("optgroup", {label}, ...form.methods.filter(method => method.kind == kind).map(method => new Option(method.name)));
  fill($("method"), group("From plain text", "induce"), group("From a treebank", "train"));
  $("from").append(...form.formats.map(format => new Option(format)));
  offerSettings();
}

export function show() {
  const starts = $("start-grammar"), chosen = starts?.value;
  starts?.replaceChildren(new Option("random ones", ""),
    ...writtenGrammars().map(({id}) => new Option(id, id, false, id == chosen)));
}

function offerSettings() {
  const method = form.methods.find(method => method.name == $("method").value);
  $("method-summary").textContent = `${method.summary[0].toUpperCase()}${method.summary.slice(1)}.`;
  $("method-summary").title = method.citation;
  fill($("settings"),
    method.takes_grammar && h("label", {}, "grammar to start from", h("select", {id: "start-grammar"})),
    ...[
      ...method.settings,
      {option: "seed", value: "N", usage: "the same seed gives the same model (default 1)"},
      {option: "tags", value: "", usage: "learn over the text’s tags, in place of its words"},
    ].map(field));
  show();
}

function field({option: name, value, choices, usage}) {
  const hint = h("span.hint", {}, usage);
  switch (value) {
    case "": return h("label", {}, h("input", {type: "checkbox", name, value: "true"}), name, hint);
    case "NAME": return h("label", {}, name, h("select", {name}, ...choices.map(word => new Option(word))), hint);
    default: return h("label", {}, name, h("input", {name, autocomplete: "off"}), hint);
  }
}

function setText(text) {
  $("text").value = text.length > longestShown ? `${text.slice(0, 5000)}…` : text;
  longText = text.length > longestShown ? text : null;
  measure();
}

function measure() {
  const size = (longText ?? $("text").value).length;
  $("text-size").textContent = size ? counted(size, "character") + (longText ? "; only the first are shown" : "") : "";
  $("text").readOnly = longText != null;
  $("use-sample").textContent = size ? "Clear" : "Use the sample";
}

async function open(file) {
  if (file.size > form.max_bytes) throw new Error(`${file.name} is over ${form.max_bytes >> 20} MB. The command line takes any size.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = {"255,254": "utf-16le", "254,255": "utf-16be"}[bytes.slice(0, 2).join()] ?? "utf-8";
  try {
    setText(new TextDecoder(encoding, {fatal: true}).decode(bytes));
  } catch {
    throw new Error(`${file.name} is not text in UTF-8 or UTF-16.`);
  }
  report(null);
}

async function learn() {
  const request = {
    text: longText ?? $("text").value, from: $("from").value, method: $("method").value,
    settings: Object.fromEntries([...new FormData($("learn-form"))].map(([name, value]) => [name, value.trim()]).filter(([, value]) => value)),
    grammar: writtenGrammars().find(({id}) => id == $("start-grammar")?.value)?.source,
  };
  if (!request.text.trim()) throw new Error("There is no text yet. Paste one, or use the sample.");
  const started = performance.now();
  for await (const item of news("page/learn", request)) {
    if (item.error) throw new Error(item.error);
    if (item.job) begin(item.job);
    if (item.note) $("notes").append(h("li", {}, item.note));
    if (item.progress) advance(item.progress);
    if (item.preview) fill($("preview"), picture(item.preview, "A sentence of the text, as the model parses it so far"));
    if (item.curve) fill($("curve"), picture(item.curve, "Bits per token at each iteration"));
    if (item.model) return finish(item.model, (performance.now() - started) / 1000);
  }
  throw new Error("The server broke off.");
}

function begin(id) {
  job = id;
  for (const part of ["notes", "preview", "curve", "time-left"]) fill($(part));
  $("stage").textContent = "Reading";
  $("progress").removeAttribute("value");
  $("lesson").hidden = $("stop").hidden = false;
  $("try-model").hidden = true;
  $("stop").focus({preventScroll: true});
  $("lesson").scrollIntoView({block: "nearest"});
}

function advance({stage, done, total, seconds_left: left}) {
  const title = stage.charAt(0).toUpperCase() + stage.slice(1);
  if ($("stage").textContent != title) $("stage").textContent = title; // or it would be read out again
  if (total) $("progress").value = done / total;
  $("time-left").textContent = left ? `about ${left < 90 ? `${Math.ceil(left)} s` : `${Math.round(left / 60)} min`} left` : "";
}

async function finish(model, seconds) {
  state.typed = false;
  await loadModels(model.id);
  dispatchEvent(new Event("learned"));
  $("stage").textContent = model.finished ? `Learned ${model.id}` : `Stopped; ${model.id} is the model so far`;
  $("time-left").textContent = `${seconds.toFixed(1)} s`;
  $("progress").value = model.finished ? 1 : $("progress").value;
  const [textContent, hash] = can("parse") ? ["Parse with it", "parse"] : can("score") ? ["Score with it", "parse"] : ["See what it learned", "categories"];
  Object.assign($("try-model"), {textContent, hash, hidden: false});
  if (document.activeElement == $("stop")) $("try-model").focus({preventScroll: true});
}

$("learn-form").onsubmit = async event => {
  event.preventDefault();
  report(null);
  $("start").disabled = true;
  try {
    await learn();
  } catch (error) {
    $("lesson").hidden = true;
    report(error);
  }
  job = null;
  $("stop").hidden = true;
  $("start").disabled = false;
};
$("stop").onclick = () => send(`page/stop/${job}`, {}).catch(error => job && report(error));
$("method").onchange = offerSettings;
$("text").oninput = measure;
$("use-sample").onclick = () => setText($("text").value ? "" : form.sample);
$("choose-file").onclick = () => $("file").click();
$("file").onchange = () => open($("file").files[0]).catch(report).finally(() => { $("file").value = ""; });

// A file may be dropped anywhere, as the browser would else leave the page for it.
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, event => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type == "dragover");
    if (type != "drop") return;
    location.hash = "learn";
    open(event.dataTransfer.files[0]).catch(report);
  });
}
addEventListener("beforeunload", event => { if (job) event.preventDefault(); });
