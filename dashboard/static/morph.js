// Makes an element match a newer copy of itself. Nodes are kept where they can be, so focus, selections and scroll
// positions survive, and an image goes on showing until its successor has loaded.

export function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  } else if (!old.hasAttribute("data-held")) {
    morphAttributes(old, fresh);
    morphChildren(old, fresh);
  }
}

/** Whether a <details> is open is the visitor's choice. */
function morphAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
}

function morphChildren(old, fresh) {
  const spare = Map.groupBy(old.childNodes, kindOf);
  const wanted = [...fresh.childNodes].map((node) => {
    const kept = spare.get(kindOf(node))?.shift();
    if (kept) morph(kept, node);
    return kept ?? node;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  wanted.forEach((node, place) => {
    if (old.childNodes[place] !== node) old.insertBefore(node, old.childNodes[place] ?? null);
  });
}

function kindOf(node) {
  return `${node.nodeName}#${node.id ?? ""}`;
}
