// Turns the fixture into a server of revision 2026-07-28 alone, with what the suite asks of one by name.
import { addConformance } from './conformance.ts';
import { type Fixture, text } from './fixture.ts';

const form = (field: string, type = 'string') => ({
  method: 'elicitation/create',
  params: {
    message: `${field}?`,
    requestedSchema: { type: 'object', properties: { [field]: { type } }, required: [field] },
  },
});
const sampling = {
  method: 'sampling/createMessage',
  params: { messages: [{ role: 'user', content: { type: 'text', text: 'Say something' } }], maxTokens: 50 },
};
const roots = { method: 'roots/list', params: {} };

/** The questions of each round. */
const ROUNDS = {
  test_input_required_result_elicitation: [{ user_name: form('name') }],
  test_input_required_result_sampling: [{ capital_question: sampling }],
  test_input_required_result_list_roots: [{ client_roots: roots }],
  test_input_required_result_request_state: [{ confirm: form('ok', 'boolean') }],
  test_input_required_result_tampered_state: [{ confirm: form('ok', 'boolean') }],
  test_input_required_result_multiple_inputs: [
    { user_name: form('name'), greeting: sampling, client_roots: roots },
  ],
  test_input_required_result_multi_round: [{ step1: form('name') }, { step2: form('color') }],
  test_input_required_result_capabilities: [{ greeting: sampling }],
  test_missing_capability: [{ greeting: sampling }],
  test_streaming_elicitation: [{ user_name: form('name') }],
};
const ASKING_PROMPT = 'test_input_required_result_prompt';

function nextRound(rounds: object[] = [], { requestState = '0' }) {
  const round = Number(requestState);
  return (
    rounds[round] && {
      resultType: 'input_required',
      inputRequests: rounds[round],
      requestState: String(round + 1),
    }
  );
}

export function addConformance2026(fixture: Fixture) {
  addConformance(fixture);
  const { tools, schemas, methods, capabilities, notify } = fixture;
  const older = { ...methods } as Record<string, (params: any) => any>;
  let extraPrompts = [ASKING_PROMPT, 'goes_away'];

  for (const name of Object.keys(ROUNDS)) tools[name] = () => text('state-ok');
  Object.assign(tools, {
    test_logging_tool: tools.test_tool_with_logging,
    test_custom_headers: () => text('done'),
    // They remove a definition, since a new one would be held for review and change no list.
    test_trigger_tool_change() {
      delete tools.echo;
      return tools.notify({ method: 'notifications/tools/list_changed' }, {});
    },
    test_trigger_prompt_change() {
      extraPrompts = [ASKING_PROMPT];
      return tools.notify({ method: 'notifications/prompts/list_changed' }, {});
    },
  });
  schemas.test_custom_headers = {
    type: 'object',
    properties: { region: { type: 'string', 'x-mcp-header': 'Region' } },
  };

  for (const gone of [
    'initialize',
    'ping',
    'logging/setLevel',
    'resources/subscribe',
    'resources/unsubscribe',
  ])
    delete methods[gone];
  Object.assign(methods, {
    'server/discover': () => ({ supportedVersions: ['2026-07-28'], capabilities }),
    'subscriptions/listen'({ notifications }) {
      notify('notifications/subscriptions/acknowledged', { notifications });
      return new Promise(() => {});
    },
    'tools/call': (params) => nextRound(ROUNDS[params.name], params) ?? older['tools/call'](params),
    'prompts/list': (params) => ({
      prompts: [
        ...older['prompts/list'](params).prompts,
        ...extraPrompts.map((name) => ({ name, description: name })),
      ],
    }),
    'prompts/get': (params) =>
      params.name === ASKING_PROMPT
        ? (nextRound([{ user_context: form('context') }], params) ??
          older['prompts/get']({ name: 'test_simple_prompt' }))
        : older['prompts/get'](params),
    'resources/read'(params) {
      if (/nonexistent/.test(params.uri))
        throw { code: -32602, message: 'Resource not found', data: { uri: params.uri } };
      return older['resources/read'](params);
    },
  });
}
