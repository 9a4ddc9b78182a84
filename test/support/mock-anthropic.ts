// A scripted loopback stand-in for the Anthropic Messages API, enough to drive Claude Code.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readBody } from 'node:stream/consumers';

type Block = Record<string, any>;
/** One turn of the model: a block, several at once, or a function of the request. */
export type Step = Block | Block[] | ((request: any) => Block | Block[] | Promise<Block | Block[]>);

const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll('-', '').slice(0, 24)}`;

export const say = (text: string) => ({ type: 'text', text });
export const useTool = (name: string, input: unknown) => ({
  type: 'tool_use',
  id: newId('toolu'),
  name,
  input,
});

function stream(response: ServerResponse, message: Block) {
  const emit = (type: string, data: Block) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  emit('message_start', { message: { ...message, content: [], stop_reason: null } });
  for (const [index, block] of message.content.entries()) {
    const isTool = block.type === 'tool_use';
    const delta = isTool
      ? { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }
      : { type: 'text_delta', text: block.text };
    emit('content_block_start', { index, content_block: isTool ? { ...block, input: {} } : say('') });
    emit('content_block_delta', { index, delta });
    emit('content_block_stop', { index });
  }
  emit('message_delta', {
    delta: { stop_reason: message.stop_reason, stop_sequence: null },
    usage: message.usage,
  });
  emit('message_stop', {});
  response.end();
}

function sendJson(response: ServerResponse, status: number, value: unknown) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
}

export type MockAnthropic = Awaited<ReturnType<typeof startMockAnthropic>>;

/** After the script, the model says "done". A step that throws becomes an API error. */
export async function startMockAnthropic(script: Step[] = []) {
  const steps = [...script];
  const turns: any[] = [];

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const route = request.url!.split('?')[0];
    const raw = await readBody(request);
    if (route === '/v1/messages/count_tokens')
      return sendJson(response, 200, { input_tokens: raw.length >> 2 });
    if (route !== '/v1/messages')
      return sendJson(response, 404, { type: 'error', error: { type: 'not_found_error' } });

    const body = JSON.parse(raw);
    // Titles and classifiers offer no tools, and use up no step.
    const isTurn = body.tools?.length > 0;
    if (isTurn) turns.push(body);
    const step = isTurn ? (steps.shift() ?? say('done')) : say('ok');
    const content = [typeof step === 'function' ? await step(body) : step].flat();
    const message = {
      id: newId('msg'),
      type: 'message',
      role: 'assistant',
      model: body.model,
      content,
      stop_reason: content.some((block) => block.type === 'tool_use') ? 'tool_use' : 'end_turn',
      stop_sequence: null,
      usage: { input_tokens: 10, output_tokens: 5 },
    };
    return body.stream ? stream(response, message) : sendJson(response, 200, message);
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error) =>
      sendJson(response, 400, {
        type: 'error',
        error: { type: 'invalid_request_error', message: String(error) },
      }),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** The request of each turn, as Claude Code sent it. */
    turns,
    push: (...more: Step[]) => steps.push(...more),
    /** What Claude Code has told the model about its tool calls, as of the latest turn. */
    toolResults: (): Block[] =>
      (turns.at(-1)?.messages ?? [])
        .flatMap((message) => message.content)
        .filter((block) => block.type === 'tool_result'),
    close: () => server.close().closeAllConnections(),
  };
}
