// Checks that a command serves MCP and shows a page in a real browser: node smoke.mjs COMMAND [ARG...]
import { refOf, showing, start } from '../bench/support/client.mjs';
import { small } from '../bench/support/pages.mjs';

const command = process.argv.slice(2);
const { call, close } = await start([...command, '--isolated'], { env: /** @type {Record<string, string>} */ (process.env) });
try {
  const opened = await call('browser_navigate', { url: `data:text/html,${encodeURIComponent(small)}` });
  showing(await call('browser_click', { target: refOf(opened.text, 'Count one') }), 'Counted 1 times');
  console.log(`works: ${command.join(' ')}`);
} finally {
  await close();
}
