import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

/** The official client, on a server started from the config that `okfhub mcp --setup` prints. */
export async function connectClient({ mcpServers }, name = "test-client", options = {}) {
  const client = new Client({ name, version: "1.0.0" }, options);
  await client.connect(new StdioClientTransport({ ...mcpServers.okfhub, stderr: "ignore" }));
  return {
    client,
    /** A tool's reply. One that is an error is thrown. */
    async call(tool: string, args = {}): Promise<string> {
      const { content, isError } = await client.callTool({ name: tool, arguments: args });
      if (isError) throw new Error(content[0].text);
      return content[0].text;
    },
  };
}

export const revIn = (reply: string) => /^rev: (\S+)$/m.exec(reply)?.[1];
