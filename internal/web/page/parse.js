// The Parse view: trees, surprisal and span confidence, as the user types.

import {$, bits, choice, fill, gauge, h, percent, picture} from "./dom.js";
import {can, need, setSentence, state, subject} from "./models.js";
import {ask, latest, reportIn, typingPause} from "./server.js";
import {showTrees} from "./trees.js";

const refresh = latest(async signal => {
  if (!can("score")) need("parse", "cannot parse");
  present(state.sentence.trim() ? await ask("page/inspect", {...subject(), text: state.sentence}, signal) : {});
}, error => {
  reportIn($("parse-problem"))(error);
  if (error) present({});
});

export function show() {
  $("sentence").value = state.sentence;
  $("sentence").placeholder = state.model.tags ? "Type a sentence as word/TAG word/TAG" : "Type a sentence";
  if (!state.sentence) $("sentence").focus();
  refresh();
}

function present(found) {
  showTrees($("parse-trees"), {parses: [], ...found});
  $("spans-card").hidden = !found.spans || found.tokens.length < 3;
  fill($("spans"), found.spans && picture(found.spans, "How likely each span is to be a phrase"));
  $("surprisal-card").hidden = !found.score?.surprisal;
  if (found.score?.surprisal) showSurprisal(found.score);
}

function showSurprisal({tokens, surprisal, unknown, next, logprob}) {
  // An unknown word pays for its spelling, and would dwarf the others.
  const tallest = Math.max(...surprisal), scale = Math.max(4, ...surprisal.filter((_, place) => !unknown.includes(place)));
  // Attention goes to where the sentence failed, or else to the greatest surprise.
  const chosen = logprob == null ? Math.max(surprisal.indexOf(null), 0) : surprisal.indexOf(tallest);
  const explain = place => fill($("expected"),
    h("span.hint", {}, !next[place].length ? "Nothing was expected here." : place ? "Expected after " : "Expected first:",
      next[place].length && place && h("span", {}, "“", h("bdi", {}, tokens[place - 1]), "”:")),
    ...next[place].map(({word, probability}) => h("span.chip", {}, h("bdi", {}, word ?? "(end)"), h("small", {}, percent(probability)))));

  $("surprisal-total").textContent = (logprob == null ? "the sentence is impossible" : `${bits(logprob)} in all`) +
    (unknown.length ? "; orange marks a word that the model has not met" : "");
  fill($("surprisal"), ...surprisal.map((cost, place) => {
    const word = choice("place", place == chosen, () => explain(place),
      h("span.hint", {}, cost?.toFixed(1) ?? (logprob == null && place == chosen ? "∞" : "–")),
      gauge("span.bar", Math.min((cost ?? 0) / scale, 1)),
      h("bdi", {}, tokens[place] ?? "(end)"));
    word.classList.toggle("unknown", unknown.includes(place));
    return word;
  }));
  // A row that begins with a number is left to right, so the words decide.
  $("surprisal").dir = $("sentence").matches(":dir(rtl)") ? "rtl" : "ltr";
  explain(chosen);
}

$("sentence").oninput = () => {
  setSentence($("sentence").value);
  refresh(typingPause);
};
