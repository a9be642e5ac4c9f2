// A small application with a sign-in, a list and a form, for flows. It knows what it was sent.
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';

export const PASSWORD = 'sample-pass-77';

/** @type {(text: string) => string} */
const escaped = (text) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** @param {string[]} people */
export async function servePayroll(people) {
  const app = {
    /** Each salary that was stored, as `name salary`. @type {string[]} */
    stored: [],
    signIns: 0,
    /** Changes each page before it is sent. @type {(html: string) => string} */
    change: (html) => html,
    /** Is awaited once a salary is stored, and may give the status of the answer. @type {() => Promise<number | void> | number | void} */
    onStored: () => {},
    url: '',
  };

  /** @param {URL} url */
  function page({ pathname, searchParams }) {
    const who = escaped(searchParams.get('who') ?? '');
    if (pathname === '/edit') {
      return `<h1>${who}</h1><form method=post action=/save><input type=hidden name=who value="${who}">
        <label>Salary <input name=salary></label><label>Bonus <input name=bonus></label><button>Save</button></form>`;
    }
    /** @type {(name: string, index: number) => string} */
    const row = (name, index) => `<tr><td>${escaped(name)}<td>${escaped(people.at(index - 1) ?? '')}
      <td><a href="/edit?${new URLSearchParams({ who: name })}">Edit</a></tr>`;
    const said = searchParams.has('refused') ? '<p role=alert>The salary is out of range</p>' : who && `<p role=status>Saved ${who}</p>`;
    return `<h1>People</h1>${said}<table><tr><th>Name<th>Deputy<th>Action</tr>${people.map(row).join('')}</table>`;
  }

  const server = http.createServer(async (request, response) => {
    const url = new URL(request.url ?? '', 'http://127.0.0.1');
    const form = new URLSearchParams(await text(request));
    /** @type {(location: string, headers?: object) => unknown} */
    const go = (location, headers) => response.writeHead(303, { location, ...headers }).end();
    /** @type {(status: number, html: string) => unknown} */
    const show = (status, html) => response.writeHead(status, { 'content-type': 'text/html; charset=utf-8' }).end(`<!doctype html><title>Payroll</title>${html}`);
    if (url.pathname === '/in') {
      app.signIns++;
      return form.get('password') === PASSWORD ? go(url.searchParams.get('next') ?? '/people', { 'set-cookie': 'in=1' }) : go('/');
    }
    if (!request.headers.cookie?.includes('in=1')) {
      const next = url.pathname === '/edit' ? `?${new URLSearchParams({ next: request.url ?? '' })}` : '';
      return show(200, `<h1>Sign in</h1><form method=post action="/in${next}"><label>Password <input type=password name=password></label>
        <button>Sign in</button></form>`);
    }
    if (request.method !== 'POST') return url.pathname === '/' ? go('/people') : show(200, app.change(page(url)));
    if (!/^\d+$/.test(form.get('salary') ?? '')) return go('/people?refused');
    app.stored.push(`${form.get('who')} ${form.get('salary')}`);
    const status = await app.onStored();
    return status ? show(status, '<h1>Server error</h1>') : go(`/people?${new URLSearchParams({ who: form.get('who') ?? '' })}`);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  app.url = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}/`;
  return app;
}

/**
 * The steps that sign in and give someone a salary.
 * @type {(url: string, person: string, salary: string) => object[]}
 */
export const raiseSteps = (url, person, salary) => [
  { tool: 'navigate', url },
  { tool: 'type', target: 'Password', text: PASSWORD, submit: true },
  { tool: 'click', target: `a[href="/edit?${new URLSearchParams({ who: person })}"]` },
  { tool: 'type', target: 'Salary', text: salary },
  { tool: 'click', target: 'Save' },
];
