// The proxy under the official TypeScript client: node examples/proxy.mts URL [FLAGS FOR THE PROXY]
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const [url, ...flags] = process.argv.slice(2);
const client = new Client({ name: 'example', version: '1' });
await client.connect(new StdioClientTransport({ command: process.env.PITH ?? 'pith', args: ['--proxy', ...flags] }));

async function call(name: string, input: Record<string, unknown>): Promise<string> {
  const { content } = await client.callTool({ name, arguments: input });
  const text = (content as { text?: string }[]).map((part) => part.text).join('\n');
  console.log(`> ${name}\n${text}\n`);
  return text;
}

const view = await call('browser_navigate', { url });
const button = view.match(/button .*?\[(\w+)\]/)?.[1];
if (button) {
  await call('browser_click', { target: button });
  await call('browser_click', { target: button, return_snapshot: true });
}
await client.close();
