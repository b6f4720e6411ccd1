// Creates HTML and SVG elements. Strings become text nodes, so no user's name can become markup.

export function div(className, ...children) {
  return html("div", className, ...children);
}

export function html(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function svgPath(d, fill, more = {}) {
  return svg("path", { d, fill, ...more });
}

/** Positions an element on the surface. The content security policy allows styles set this way. */
export function placeAt(element, { x, y, w, h }) {
  const sides = { left: `${x}px`, top: `${y}px`, width: `${w}px`, height: `${h}px` };
  Object.assign(element.style, sides);
  return element;
}
