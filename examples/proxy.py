"""The proxy under the official Python client: python examples/proxy.py URL [FLAGS FOR THE PROXY]"""

import asyncio
import os
import re
import sys

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.types import TextContent


async def call(session: ClientSession, name: str, **arguments: object) -> str:
    """Calls a tool and prints its reply."""
    result = await session.call_tool(name, arguments)
    text = "\n".join(part.text for part in result.content if isinstance(part, TextContent))
    print(f"> {name}\n{text}\n")
    return text


async def main(url: str, *flags: str) -> None:
    """Opens a page and clicks its first button twice."""
    server = StdioServerParameters(command=os.environ.get("PITH", "pith"), args=["--proxy", *flags])
    async with stdio_client(server) as (read, write), ClientSession(read, write) as session:
        await session.initialize()
        view = await call(session, "browser_navigate", url=url)
        if button := re.search(r"button .*?\[(\w+)\]", view):
            await call(session, "browser_click", target=button[1])
            await call(session, "browser_click", target=button[1], return_snapshot=True)


asyncio.run(main(*sys.argv[1:]))
