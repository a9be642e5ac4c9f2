"""Clicks twice through the official Python client, and prints what it saw: visit.py MODE PAGE (URL | COMMAND...)"""

import asyncio
import json
import re
import sys

from mcp import Client, StdioServerParameters


async def main(mode, page, server, *flags):
    server = server if server.startswith("http") else StdioServerParameters(command=server, args=list(flags))
    async with Client(server, mode=mode) as client:
        handle = {}

        async def call(name, **arguments):
            result = await client.call_tool(name, arguments | handle)
            assert not result.is_error, result.content
            return "\n".join(part.text for part in result.content)

        tools = [tool.name for tool in (await client.list_tools()).tools]
        if named := re.search(r'session: "(\w+)"', await call("browser_navigate", url=page)):
            handle["session"] = named[1]
        await call("browser_click", target="Count one")
        last = await call("browser_click", target="Count one")
        print(json.dumps({"revision": client.protocol_version, "tools": tools, "handle": bool(handle), "last": last}))


asyncio.run(main(*sys.argv[1:]))
