// Builds elements. Strings become text nodes, so nobody's name can become markup.

/** Creates an element. Attributes such as `onclick` add listeners; false or null ones are left out. */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** Creates a menu's options from pairs of a value and its text. */
export function options(choices) {
  return choices.map(([value, text]) => el("option", { value }, text));
}

export function labelled(text, control) {
  return el("label", { class: "viewer-field" }, el("span", {}, text), control);
}

export function textButton(text, onclick) {
  return el("button", { class: "viewer-button", type: "button", onclick }, text);
}

export function sleep(milliseconds) {
  return new Promise((resume) => setTimeout(resume, milliseconds));
}
