// The card that shows a sentence's trees, one at a time.

import {bits, choice, download, fill, h, percent, picture} from "./dom.js";
import {can} from "./models.js";

export function showTrees(card, found) {
  const {parses, drawings} = found;
  const holder = h("div");
  let shown = 0;
  const show = rank => {
    shown = rank;
    fill(holder, picture(drawings[rank].svg, parses[rank].tree));
  };
  const saver = (name, file, contents) =>
    h("button", {title: `Download as ${file}`, onclick: () => download(file, contents())}, name);

  card.hidden = !parses.length && !found.reason;
  card.classList.remove("stale");
  fill(card,
    parses.length && h("div.card-head", {},
      h("h2", {}, heading(found)),
      parses.length > 1 && h("div.segments", {role: "radiogroup", ariaLabel: "Trees"},
        ...parses.map((parse, rank) => choice(card.id, rank == 0, () => show(rank), nameOf(parse, rank, found.score)))),
      h("div.tools", {},
        saver("SVG", "tree.svg", () => drawings[shown].svg),
        saver("LaTeX", "tree.tex", () => drawings[shown].latex),
        drawings[0].conllu && saver("CoNLL-U", "tree.conllu", () => drawings[shown].conllu),
        saver("Brackets", "tree.mrg", () => `${parses[shown].tree}\n`))),
    found.reason && h(parses.length ? "p.problem.mild" : "p.problem", {role: "status"}, (parses.length ? "" : "No parse: ") + found.reason),
    found.others && h("p.hint", {}, "Only the first sentence is shown."),
    holder);
  if (parses.length) show(0);

  holder.classList.toggle("linked", can("show"));
  holder.onclick = ({target}) => {
    const label = target.closest(".linked text.label")?.firstChild;
    if (label) location.hash = `categories/${encodeURIComponent(label.textContent)}`;
  };
}

function heading({count, status}) {
  if (!count || status != "ok") return "Tree";
  if (count == "inf") return "Infinitely many trees";
  if (count.length > 15) return `Over 10^${count.length - 1} trees`;
  return count == "1" ? "One tree" : `${Number(count).toLocaleString("en")} trees`;
}

// nameOf gives a tree's share of the sentence's probability, where both are known.
function nameOf({logprob}, rank, score) {
  const name = rank ? `#${rank + 1}` : "Best";
  if (logprob == null) return name;
  return `${name} · ${score?.logprob == null ? bits(logprob) : percent(Math.exp(logprob - score.logprob))}`;
}
