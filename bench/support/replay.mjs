// An MCP server that answers at once, from a JSON file of texts by tool name: node replay.mjs FILE
import fs from 'node:fs';
import readline from 'node:readline';

/** @type {Record<string, string>} */
const texts = JSON.parse(fs.readFileSync(process.argv[2], 'utf8'));

/** @type {Record<string, (params: any) => object>} */
const methods = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'replay', version: '1' } }),
  'tools/list': () => ({ tools: Object.keys(texts).map((name) => ({ name, inputSchema: { type: 'object' } })) }),
  'tools/call': ({ name }) => ({ content: [{ type: 'text', text: texts[name] }] }),
};

for await (const line of readline.createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: methods[method](params) }));
}
