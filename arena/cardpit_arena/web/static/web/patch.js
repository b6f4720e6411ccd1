// Brings part of a page up to date in place. Elements that are still wanted are left where they
// are, so they keep their focus, their scroll position and whatever has been typed into them.

export function mendChildren(parent, fresh) {
  const spare = new Map();
  for (const child of parent.children) {
    const key = keyOf(child);
    if (!spare.has(key)) spare.set(key, []);
    spare.get(key).push(child);
  }
  const wanted = [...fresh.childNodes].map((node) => {
    const twin = node instanceof Element && spare.get(keyOf(node))?.shift();
    return twin ? mend(twin, node) : node;
  });

  const kept = new Set(wanted);
  [...parent.childNodes].filter((node) => !kept.has(node)).forEach((node) => node.remove());
  let next = parent.firstChild;
  for (const node of wanted) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** A chosen option or a focused button must never turn into another bot's. */
function keyOf(element) {
  const value = element.matches("option, button") && element.value;
  return [element.nodeName, element.id, element.getAttribute("name"), value].join();
}

function mend(element, fresh) {
  if (element.isEqualNode(fresh)) return element;
  for (const name of new Set([...element.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    // Whether a <details> is open is the reader's choice.
    if (name === "open" || value === element.getAttribute(name)) continue;
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
  mendChildren(element, fresh);
  return element;
}
