// Makes elements. Users' words only ever become text nodes.

export const $ = id => document.getElementById(id);

// h("p.hint", {title}, "text", child) makes an element with a class and properties.
export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  element.append(...children.filter(Boolean));
  return element;
}

// fill replaces an element's children, leaving out those that are false or empty.
export const fill = (element, ...children) => element.replaceChildren(...children.filter(Boolean));

// gauge is an element whose size the style sheet takes from a share of 1.
export function gauge(selector, share) {
  const element = h(selector);
  element.style.setProperty("--share", share);
  return element;
}

// choice is one of a group, among which the arrow keys move.
export const choice = (name, checked, onchange, ...children) =>
  h("label", {}, h("input", {type: "radio", name, checked, onchange}), ...children);

// picture shrinks a little to fit, and then scrolls.
export function picture(text, ariaLabel) {
  const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  svg.style.setProperty("--natural", `${svg.getAttribute("width")}px`);
  return h("div.picture", {role: "img", ariaLabel, tabIndex: 0}, svg);
}

export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], {type: "application/octet-stream"}));
  h("a", {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number == 1 ? "" : "s"}`;
export const percent = share => share < 0.001 ? "<0.1%" : `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;
export const bits = logProb => `${Math.abs(logProb / Math.LN2).toFixed(1)} bits`;
