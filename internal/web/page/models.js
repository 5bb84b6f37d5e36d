// The models to choose from: the server's, and the grammars edited in this
// browser, which travel with each request.

import {$, fill, h} from "./dom.js";
import {ask} from "./server.js";

const mostDrafts = 20;
let served = [];
let drafts = JSON.parse(localStorage.getItem("drafts")) ?? [];

// The sentence is shared by the views; until the user types, it is the model's own.
export const state = {model: null, sentence: "", typed: false};

export const can = command => state.model.can.includes(command);
export const subject = () => state.model.draft ? {grammar: state.model.source} : {model: state.model.id};
export const fileName = extension => `${state.model.id.replace(/^example:|\.\w+$/g, "")}.${extension}`;
export const writtenGrammars = () => [...drafts, ...served].filter(model => model.source);

export function need(command, what) {
  if (!can(command)) throw new Error(`The method ${state.model.method} ${what}. Choose another model above.`);
}

export async function loadModels(...wanted) {
  served = (await ask("api/models")).models;
  choose(...wanted, "example:garden");
}

// choose takes the first of the IDs that there is a model for.
export function choose(...ids) {
  state.model = ids.map(id => [...served, ...drafts].find(model => model.id == id)).find(Boolean);
  if (!state.typed || !state.sentence) Object.assign(state, {sentence: state.model.try ?? "", typed: false});
  list();
}

export function setSentence(sentence) {
  Object.assign(state, {sentence, typed: true});
}

// edit changes the current draft, or begins one.
export function edit(source) {
  if (!state.model.draft) {
    const number = 1 + Math.max(0, ...drafts.map(draft => draft.draft));
    const {method, can} = served.find(model => model.source);
    state.model = {id: `my-grammar-${number}`, draft: number, method, can, finished: true};
    drafts = [state.model, ...drafts].slice(0, mostDrafts);
    list();
  }
  Object.assign(state.model, {source, try: state.sentence});
  try {
    localStorage.setItem("drafts", JSON.stringify(drafts));
  } catch {
    $("trouble").textContent = "This browser has no room to keep your grammar. Download it before you leave.";
  }
}

function list() {
  const isExample = model => model.id.startsWith("example:");
  const option = model => new Option(model.id + (model.finished ? "" : " (stopped)"), model.id, false, model == state.model);
  const group = (label, models) => models.length && h("optgroup", {label}, ...models.map(option));
  fill($("model"), group("Models", served.filter(model => !isExample(model))), group("Your grammars", drafts), group("Examples", served.filter(isExample)));
  sessionStorage.setItem("model", state.model.id);
}
