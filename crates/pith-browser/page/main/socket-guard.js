// Holds a shared worker's WebSockets to the user's lists. It runs before the worker's own script, and keeps every
// function that it needs, since that script could replace them.

/** @param {[string, boolean][]} rules Patterns, each with whether it refuses. The first that matches decides. */
function guardSockets(rules) {
  const scope = /** @type {any} */ (globalThis);
  const { URL, URLPattern, DOMException } = scope;
  const { apply, construct } = Reflect;
  const { test } = URLPattern.prototype;
  const hrefOf = /** @type {() => string} */ (Object.getOwnPropertyDescriptor(URL.prototype, 'href')?.get);
  // A socket may be given an address of the web, which stands for that of a socket.
  const patterns = rules.flatMap(([source, refuses]) =>
    [source, source.replace(/^ws/, 'http')].map((each) => ({ pattern: new URLPattern(each), refuses })),
  );

  /** @param {string} address */
  function isRefused(address) {
    for (let at = 0; at < patterns.length; at++) {
      if (apply(test, patterns[at].pattern, [address])) return patterns[at].refuses;
    }
    return false;
  }

  for (const name of ['WebSocket', 'WebSocketStream'].filter((name) => name in scope)) {
    const handler = Object.create(null);
    /** @type {(target: Function, args: unknown[], newTarget: Function) => object} */
    handler.construct = (target, args, newTarget) => {
      // Reading `location` before the worker has its script would crash the page.
      const address = apply(hrefOf, new URL(args[0], scope.location.href), []);
      if (isRefused(address)) throw new DOMException(`${address} is blocked`, 'SecurityError');
      return construct(target, args.length > 1 ? [address, args[1]] : [address], newTarget);
    };
    scope[name] = scope[name].prototype.constructor = new Proxy(scope[name], handler);
  }
}
