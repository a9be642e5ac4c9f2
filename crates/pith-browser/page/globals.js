// Looking a name up on the window is slow, and a capture would do it millions of times. The bundler points every use
// of these globals at the local copies here, so no module imports this one.

export const {
  Document,
  Element,
  HTMLAnchorElement,
  HTMLFormElement,
  HTMLInputElement,
  HTMLOptGroupElement,
  HTMLOptionElement,
  HTMLSelectElement,
  HTMLSlotElement,
  HTMLTextAreaElement,
  Node,
  ShadowRoot,
  SVGElement,
  Text,
  Boolean,
  Number,
  String,
} = globalThis;

export const getComputedStyle = window.getComputedStyle.bind(window);
