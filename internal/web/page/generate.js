// The Generate view: samples, each of which leads to its parse.

import {$, bits, fill, h} from "./dom.js";
import {need, setSentence, state, subject} from "./models.js";
import {ask, latest, reportIn, typingPause} from "./server.js";

const form = $("generate-form");

const refresh = latest(async signal => {
  need("generate", "cannot generate");
  const options = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, Number(value)]));
  const {records, error} = await ask("api/generate", {...subject(), ...options, unique: true}, signal);
  if (error) throw new Error(error);
  fill($("samples"), ...records.map(({tokens, logprob}) => {
    const onclick = () => {
      setSentence(tokens.map(token => state.model.tags ? `${token}/${token}` : token).join(" "));
      location.hash = "parse";
    };
    return h("li", {}, h("button", {onclick, title: "Parse it"}, h("bdi", {}, tokens.join(" ")), logprob != null && h("span.hint", {}, bits(logprob))));
  }));
}, error => {
  reportIn($("generate-problem"))(error);
  if (error) fill($("samples"));
});

export const show = () => refresh();

form.oninput = () => form.checkValidity() && refresh(typingPause);
$("more").onclick = () => {
  form.elements.seed.stepUp();
  if (form.reportValidity()) refresh();
};
