// A server with a tool for each thing that a proxy must relay.
import { spawn } from 'node:child_process';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const server = new Server({ name: 'mock', version: '1' }, { capabilities: { tools: { listChanged: true } } });
const say = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });
let cancelled = 0;

const tools = {
  browser_click: (input) => say(input),
  about: () => say({ argv: process.argv.slice(2), client: server.getClientVersion()?.name, cancelled }),
  image: () => ({ content: [{ type: 'image', mimeType: 'image/png', data: 'AAAA'.repeat(100_000) }] }),
  long: () => ({ content: [{ type: 'text', text: 'a line of text\n'.repeat(10_000) }] }),
  roots: async () => say(await server.listRoots()),
  change: () => server.sendToolListChanged().then(() => say('changed')),
  noise: () => (console.log('not a message'), say('after the noise')),
  async wait(_, { signal, sendNotification, _meta }) {
    await sendNotification({ method: 'notifications/progress', params: { progressToken: _meta.progressToken, progress: 7 } });
    return new Promise(() => signal.addEventListener('abort', () => cancelled++));
  },
  die() {
    console.error(`${'early words '.repeat(500)}\nout of memory`);
    process.exit(3);
  },
  /** From now on neither it nor its child ends when asked. */
  stick() {
    const stay = 'process.on("SIGTERM", () => {}); setTimeout(() => {}, 30000)';
    eval(stay);
    return say([process.pid, spawn(process.execPath, ['-e', stay], { stdio: 'ignore' }).pid]);
  },
};

server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' }, outputSchema: { type: 'object' } })),
}));
server.setRequestHandler(CallToolRequestSchema, ({ params }, extra) => tools[params.name](params.arguments, extra));
await server.connect(new StdioServerTransport());
