// Runs in the page's own world before its scripts, and notes what an isolated world cannot see: which elements
// listen for clicks, shadow roots, changed styles and, through hook-pending.js, what the page still has to do.
// It answers events named by a secret channel.
// The page can disturb it, so its answers only ever decide how long to wait and what to look at.

/** @param {string} channel @param {typeof watchPending} watch */
function installHook(channel, watch) {
  const { apply, defineProperty, getOwnPropertyDescriptor } = Reflect;
  const { addEventListener: listen, dispatchEvent: dispatch } = EventTarget.prototype;
  const MOST_NOTED = 200000;

  /** Lets `note` see each call of a native function, and replace its result. @param {object} owner @param {string} name @param {(self: any, args: any[], result: any) => any} note @param {'value' | 'get' | 'set'} [part] */
  function observe(owner, name, note, part = 'value') {
    const property = getOwnPropertyDescriptor(owner, name);
    if (!property?.[part]) return;
    const watched = new Proxy(property[part], {
      apply(native, self, args) {
        const result = apply(native, self, args);
        return note(self, args, result) ?? result;
      },
    });
    defineProperty(owner, name, { ...property, [part]: watched });
  }

  const work = watch(observe);

  /** @type {WeakRef<Node>[]} */
  let noted = [];
  const known = new WeakSet();
  /** @param {Node} node */
  function note(node) {
    if (noted.length >= MOST_NOTED || known.has(node)) return;
    known.add(node);
    noted.push(new WeakRef(node));
  }
  const PRESSES = new Set(['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup']);
  observe(EventTarget.prototype, 'addEventListener', (self, [type]) => {
    if (PRESSES.has(type) && self instanceof Element) note(self);
    else if (!(self instanceof Node)) work.listenTo(self, type);
  });
  for (const owner of [HTMLElement.prototype, SVGElement.prototype]) {
    for (const type of PRESSES) observe(owner, `on${type}`, (self, [handler]) => void (handler && note(self)), 'set');
  }
  observe(Element.prototype, 'attachShadow', (_host, _args, root) => note(root));

  /** Each custom element's `ElementInternals`, and the ARIA that they have set since it was last asked for. */
  const hosts = new WeakMap();
  /** @type {Map<Element, Record<string, string | null>>} */
  const restated = new Map();
  observe(HTMLElement.prototype, 'attachInternals', (host, _args, internals) => {
    hosts.set(internals, { host, aria: {} });
  });
  const STATES = 'Label Checked Pressed Selected Expanded Disabled Current Required Invalid ValueNow ValueText';
  for (const property of ['role', ...STATES.split(' ').map((state) => `aria${state}`)]) {
    const name = property.replace('aria', 'aria-').toLowerCase();
    /** @param {ElementInternals} internals */
    const noteState = (internals) => {
      const { host, aria } = hosts.get(internals) ?? {};
      if (!host || restated.size >= MOST_NOTED) return;
      aria[name] = Reflect.get(internals, property);
      restated.set(host, aria);
    };
    observe(ElementInternals.prototype, property, noteState, 'set');
  }

  /** A script has changed a stylesheet, which no mutation reports. */
  let restyled = false;
  const noteRestyled = () => void (restyled = true);
  for (const name of ['insertRule', 'deleteRule', 'addRule', 'removeRule', 'replace', 'replaceSync']) {
    observe(CSSStyleSheet.prototype, name, noteRestyled);
    observe(CSSGroupingRule.prototype, name, noteRestyled);
  }
  observe(StyleSheet.prototype, 'disabled', noteRestyled, 'set');
  observe(HTMLStyleElement.prototype, 'disabled', noteRestyled, 'set');
  observe(CSSStyleRule.prototype, 'selectorText', noteRestyled, 'set');
  // A rule's declarations and a list of sheets are changed in place, so asking for them counts as changing them.
  observe(CSSStyleRule.prototype, 'style', noteRestyled, 'get');
  for (const part of /** @type {const} */ (['get', 'set'])) {
    observe(Document.prototype, 'adoptedStyleSheets', noteRestyled, part);
    observe(ShadowRoot.prototype, 'adoptedStyleSheets', (root) => void (known.delete(root), note(root)), part);
  }

  /**
   * Nodes cross to the other world in fields that events do not retarget. For a shadow root, Chromium empties a range
   * and other browsers retarget a related target, so it is sent both ways.
   * @param {Node} node
   * @returns {Event[]}
   */
  function carrying(node) {
    if (node instanceof HTMLElement) return [new SubmitEvent(`${channel}!`, { submitter: node })];
    const range = new StaticRange({ startContainer: node, startOffset: 0, endContainer: node, endOffset: 0 });
    const inRange = new InputEvent(`${channel}!`, { targetRanges: [range] });
    return node instanceof ShadowRoot ? [inRange, new FocusEvent(`${channel}!`, { relatedTarget: node })] : [inRange];
  }

  apply(listen, window, [
    channel,
    (/** @type {CustomEvent<string | number>} */ { detail }) => {
      if (typeof detail === 'number') {
        apply(dispatch, window, [new CustomEvent(`${channel}!`, { detail: work.timersLeft(detail) })]);
      } else if (detail.startsWith('pending')) {
        const answer = JSON.stringify(work.pending(JSON.parse(detail.slice('pending'.length))));
        apply(dispatch, window, [new CustomEvent(`${channel}!`, { detail: answer })]);
      } else if (detail === 'internals') {
        for (const [host, aria] of restated) {
          const stated = new CustomEvent(`${channel}!`, { detail: JSON.stringify(aria) });
          for (const event of [...carrying(host), stated]) apply(dispatch, window, [event]);
        }
        restated.clear();
      } else if (detail === 'nodes') {
        const nodes = noted.flatMap((ref) => ref.deref() ?? []);
        noted = [];
        for (const event of nodes.flatMap(carrying)) apply(dispatch, window, [event]);
        if (restyled) apply(dispatch, window, [new CustomEvent(`${channel}!`, { detail: 'restyled' })]);
        restyled = false;
      } else if (detail === 'begin') {
        work.begin();
      } else {
        work.end();
      }
    },
  ]);
}
