import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface ToolCall {
  readonly name: string;
  readonly input: Readonly<Record<string, unknown>>;
}

export interface MockModel {
  readonly url: string;
  /** The body of each request so far. */
  readonly requests: string[];
  /** Starts a new conversation, in which the model makes these calls and then stops. */
  script(calls: readonly ToolCall[]): void;
  /** The scripted calls that the client has not fetched. */
  remaining(): number;
  close(): void;
}

type Stream = (call: ToolCall | undefined, id: string) => string;

const data = (payload: object): string => `data: ${JSON.stringify(payload)}\n\n`;
const event = (type: string, payload: object = {}): string => `event: ${type}\n${data({ type, ...payload })}`;
const USAGE = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };

const messages: Stream = (call, id) =>
  [
    event("message_start", {
      message: { id: `msg_${id}`, type: "message", role: "assistant", model: "mock", content: [], usage: USAGE },
    }),
    event("content_block_start", {
      index: 0,
      content_block: call ? { type: "tool_use", id, name: call.name, input: {} } : { type: "text", text: "" },
    }),
    event("content_block_delta", {
      index: 0,
      delta: call
        ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
        : { type: "text_delta", text: "done" },
    }),
    event("content_block_stop", { index: 0 }),
    event("message_delta", { delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage: USAGE }),
    event("message_stop"),
  ].join("");

const responses: Stream = (call, id) => {
  const item = call
    ? { type: "function_call", call_id: id, name: call.name, arguments: JSON.stringify(call.input) }
    : { type: "message", id, role: "assistant", content: [{ type: "output_text", text: "done" }] };
  return [
    event("response.created", { response: { id } }),
    event("response.output_item.added", { output_index: 0, item }),
    event("response.output_item.done", { output_index: 0, item }),
    event("response.completed", { response: { id, output: [item], usage: USAGE } }),
  ].join("");
};

const gemini: Stream = (call) => {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: "done" };
  return data({ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] });
};

const chat: Stream = (call, id) => {
  const chunk = (delta: object, finish: string | null): string =>
    data({
      id,
      object: "chat.completion.chunk",
      created: 0,
      model: "mock",
      choices: [{ index: 0, delta, finish_reason: finish }],
    });
  const delta = call
    ? {
        tool_calls: [
          { index: 0, id, type: "function", function: { name: call.name, arguments: JSON.stringify(call.input) } },
        ],
      }
    : { content: "done" };
  return `${chunk({ role: "assistant", ...delta }, null)}${chunk({}, call ? "tool_calls" : "stop")}data: [DONE]\n\n`;
};

const APIS: readonly (readonly [RegExp, Stream])[] = [
  [/\/messages(?:\?|$)/, messages],
  [/\/responses$/, responses],
  [/:streamGenerateContent/, gemini],
  [/\/chat\/completions$/, chat],
];

/** A model on the loopback interface that speaks the four APIs of the clients. */
export async function startMockModel(): Promise<MockModel> {
  const requests: string[] = [];
  let pending: ToolCall[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const stream = APIS.find(([path]) => path.test(request.url ?? ""))?.[1];
    if (!stream) {
      response.writeHead(404).end();
      return;
    }
    requests.push(body);
    // Clients also ask for titles and summaries, in requests that do not offer the tool.
    const call = body.includes(`"name":"${pending[0]?.name}"`) ? pending.shift() : undefined;
    response.writeHead(200, { "content-type": "text/event-stream" }).end(stream(call, `call_${requests.length}`));
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    script(calls) {
      pending = [...calls];
      requests.length = 0;
    },
    remaining: () => pending.length,
    close: () => server.close().closeAllConnections(),
  };
}
