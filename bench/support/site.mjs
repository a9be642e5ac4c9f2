// A site on loopback.
import { once } from 'node:events';
import http from 'node:http';

/** Saved pages name other sites; the browser must not call them. */
const POLICY = "default-src 'self' data: 'unsafe-inline' 'unsafe-eval'";

/**
 * Serves pages by path, and never answers for one that is `null`. `requests` lists what was asked for.
 * @param {Record<string, string | null>} pages
 */
export async function serve(pages, policy = POLICY) {
  /** @type {string[]} */
  const requests = [];
  const server = http.createServer((request, response) => {
    const url = new URL(request.url ?? '', 'http://127.0.0.1');
    const page = url.pathname === '/favicon.ico' ? '' : pages[url.pathname];
    requests.push(request.url ?? '');
    if (page === null) return;
    const headers = { 'content-type': 'text/html; charset=utf-8', 'content-security-policy': policy };
    response.writeHead(page === undefined ? 404 : 200, headers).end(page);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  const close = () => once(server.close(), 'close');
  return { requests, port, close, url: (/** @type {string} */ path) => `http://127.0.0.1:${port}${path}` };
}
