// Reading the DOM as it is drawn: through shadow roots and slots, and past named children.
// `<input name=parentNode>` replaces that property of its form, so forms are read through the prototypes.

/** The closed shadow roots that the engine has handed in, by host. @type {WeakMap<Element, ShadowRoot>} */
export const closedRoots = new WeakMap();

/**
 * A property of a node, whatever its children are named.
 * @template {Node} N
 * @template {keyof N} K
 * @param {N} node
 * @param {K} key
 * @returns {N[K]}
 */
export function trueProperty(node, key) {
  return node instanceof HTMLFormElement || node instanceof Document
    ? Reflect.get(Object.getPrototypeOf(node), key, node)
    : node[key];
}

/** The element's tag, in lower case for HTML. @param {Element} el @returns {string} */
export function tagOf(el) {
  const tag = el.localName;
  return typeof tag === 'string' ? tag : 'form';
}

const { getAttribute } = Element.prototype;

/** @param {Element} el @param {string} name @returns {string | null} */
export function attr(el, name) {
  return getAttribute.call(el, name);
}

/**
 * The element's shadow root: an open one, or a closed one that is known.
 * @param {Element} el
 * @returns {ShadowRoot | null}
 */
export function shadowOf(el) {
  const root = el.shadowRoot;
  return root && root instanceof ShadowRoot ? root : (closedRoots.get(el) ?? null);
}

/** The document or shadow root that holds the node. @param {Node} node @returns {Document | ShadowRoot} */
export function treeOf(node) {
  return /** @type {Document | ShadowRoot} */ (Node.prototype.getRootNode.call(node));
}

const parentElementOf = /** @type {(this: Node) => Element | null} */ (
  Object.getOwnPropertyDescriptor(Node.prototype, 'parentElement')?.get
);

/**
 * The parent as written: the parent element, or the host of a shadow root.
 * @param {Node} node
 * @returns {Element | null}
 */
export function containerOf(node) {
  const parent = parentElementOf.call(node);
  if (parent) return parent;
  const root = trueProperty(node, 'parentNode');
  return root instanceof ShadowRoot ? root.host : null;
}

/**
 * The parent as drawn: the node's slot if it has one, else its container.
 * @param {Node} node
 * @returns {Element | null}
 */
export function parentOf(node) {
  const parent = trueProperty(node, 'parentNode');
  if (!(parent instanceof Element)) return parent instanceof ShadowRoot ? parent.host : null;
  const root = shadowOf(parent);
  if (!root) return parent;
  if (root.mode === 'open') return trueProperty(/** @type {Element} */ (node), 'assignedSlot') ?? parent;
  return [...root.querySelectorAll('slot')].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

/** The child nodes as drawn. @param {Element} el @returns {Node[]} */
export function childrenOf(el) {
  if (el instanceof HTMLSlotElement) {
    const assigned = el.assignedNodes();
    if (assigned.length) return assigned;
  }
  return ownChildren(shadowOf(el) ?? el);
}

/**
 * The child nodes as written. Following siblings is faster than a `childNodes` list.
 * @param {Node} node
 * @returns {Node[]}
 */
export function ownChildren(node) {
  const children = [];
  for (let child = trueProperty(node, 'firstChild'); child; child = trueProperty(child, 'nextSibling'))
    children.push(child);
  return children;
}

/**
 * The elements under a node, in its own tree, that match standard CSS.
 * @param {Element | Document | ShadowRoot} node
 * @param {string} selector
 * @returns {Element[]}
 */
export function selectAll(node, selector) {
  const found = trueProperty(/** @type {Element} */ (node), 'querySelectorAll').call(node, selector);
  // Indexing a NodeList is several times faster than iterating it.
  const elements = new Array(found.length);
  for (let i = 0; i < elements.length; i++) elements[i] = found[i];
  return elements;
}

/** The property through which a script gives each attribute elements in place of ids. @type {Record<string, string>} */
const ELEMENT_LISTS = {
  'aria-controls': 'ariaControlsElements',
  'aria-describedby': 'ariaDescribedByElements',
  'aria-labelledby': 'ariaLabelledByElements',
};

/**
 * The elements that an attribute such as `aria-labelledby` lists by id.
 * @param {Element} el
 * @param {string} name
 * @returns {Element[]}
 */
export function referredBy(el, name) {
  const ids = attr(el, name);
  // A script that gives the elements themselves leaves the attribute empty.
  if (ids === '' && name in ELEMENT_LISTS) return [...(Reflect.get(el, ELEMENT_LISTS[name]) ?? [])];
  const tree = ids && treeOf(el);
  if (!tree || tree instanceof Element) return [];
  const byId = trueProperty(tree, 'getElementById');
  return [...new Set(ids.trim().split(/\s+/))].flatMap((id) => byId.call(tree, id) ?? []);
}

/**
 * Text on one line: runs of white space become a space, and invisible break hints go.
 * @param {string} text
 * @returns {string}
 */
export function squash(text) {
  return (
    /[\u200b\u00ad]|[^\S ]| {2}/.test(text) ? text.replace(/[\u200b\u00ad]/g, '').replace(/\s+/g, ' ') : text
  ).trim();
}

/** Whether a text node takes up room. @param {Node} text @returns {boolean} */
export function isTextDrawn(text) {
  const range = new Range();
  range.selectNode(text);
  const box = range.getBoundingClientRect();
  return box.width > 0 && box.height > 0;
}

/**
 * Whether the element has a box of some size and is not hidden by style. As in Playwright, an element that is
 * transparent, covered or off the screen counts as visible.
 * @param {Element} el
 * @returns {boolean}
 */
export function isVisible(el) {
  const style = getComputedStyle(el);
  if (style.display === 'contents') {
    return ownChildren(el).some((child) =>
      child instanceof Element ? isVisible(child) : child instanceof Text && isTextDrawn(child),
    );
  }
  if (style.visibility !== 'visible' || !Element.prototype.checkVisibility.call(el)) return false;
  const box = Element.prototype.getBoundingClientRect.call(el);
  return box.width > 0 && box.height > 0;
}

/**
 * A function that is run once for each text.
 * @template T
 * @param {(text: string) => T} workOut
 * @returns {(text: string) => T}
 */
export function remembering(workOut) {
  /** @type {Map<string, T>} */
  const known = new Map();
  return (text) => {
    let result = known.get(text);
    if (result === undefined) known.set(text, (result = workOut(text)));
    return result;
  };
}

/** The stylesheets that apply in a tree. @param {Document | ShadowRoot} tree @returns {CSSStyleSheet[]} */
export function sheetsOf(tree) {
  const sheets = Array.from(trueProperty(tree, 'styleSheets'));
  try {
    return [...sheets, ...tree.adoptedStyleSheets];
  } catch {
    // Firefox keeps this list from a sandbox.
    return sheets;
  }
}

/** How many elements the document has, outside shadow roots. @returns {number} */
export function countElements() {
  return Document.prototype.getElementsByTagName.call(document, '*').length;
}
