// What @modelcontextprotocol/conformance asks for by name. The names and the values it checks are the suite's.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Fixture, text } from './fixture.ts';

const data = Buffer.from('placeholder').toString('base64');
const words = (value: string) => ({ type: 'text', text: value });
const image = { type: 'image', mimeType: 'image/png', data };
const embedded = (uri: string) => ({
  type: 'resource',
  resource: { uri, mimeType: 'text/plain', text: 'body' },
});
const values = ['a', 'b', 'c'];
const titled = values.map((value) => ({ const: value, title: value.toUpperCase() }));

const prompts = {
  test_simple_prompt: () => [words('simple')],
  test_prompt_with_arguments: ({ arg1, arg2 }) => [words(`${arg1} ${arg2}`)],
  test_prompt_with_embedded_resource: ({ resourceUri }) => [embedded(resourceUri), words('read it')],
  test_prompt_with_image: () => [image, words('look')],
};

export function addConformance({ tools, schemas, methods, capabilities, notify, ask }: Fixture) {
  const elicit = async (properties: object, message = 'Fill in') =>
    text(
      JSON.stringify(
        await ask('elicitation/create', { message, requestedSchema: { type: 'object', properties } }),
      ),
    );

  Object.assign(capabilities, { logging: {}, completions: {}, prompts: {}, resources: { subscribe: true } });
  Object.assign(tools, {
    test_simple_text: () => text('plain'),
    test_image_content: () => ({ content: [image] }),
    test_audio_content: () => ({ content: [{ type: 'audio', mimeType: 'audio/wav', data }] }),
    test_embedded_resource: () => ({ content: [embedded('test://embedded-resource')] }),
    test_multiple_content_types: () => ({
      content: [words('mixed'), image, embedded('test://mixed-content-resource')],
    }),
    test_error_handling: () => ({ ...text('failed on purpose'), isError: true }),
    async test_tool_with_logging() {
      for (const value of values) {
        notify('notifications/message', { level: 'info', data: value });
        await sleep(50);
      }
      return text('logged');
    },
    test_tool_with_progress: (_args, meta) => tools.slow({ steps: 3 }, meta),
    test_sampling: tools.sample,
    test_elicitation: ({ message }) =>
      elicit({ username: { type: 'string' }, email: { type: 'string' } }, message),
    test_elicitation_sep1034_defaults: () =>
      elicit({
        name: { type: 'string', default: 'John Doe' },
        age: { type: 'integer', default: 30 },
        score: { type: 'number', default: 95.5 },
        status: { type: 'string', enum: ['active', 'inactive', 'pending'], default: 'active' },
        verified: { type: 'boolean', default: true },
      }),
    test_elicitation_sep1330_enums: () =>
      elicit({
        untitledSingle: { type: 'string', enum: values },
        titledSingle: { type: 'string', oneOf: titled },
        legacyEnum: { type: 'string', enum: values, enumNames: ['A', 'B', 'C'] },
        untitledMulti: { type: 'array', items: { type: 'string', enum: values } },
        titledMulti: { type: 'array', items: { anyOf: titled } },
      }),
    test_reconnection: () => sleep(100, text('done')),
    json_schema_2020_12_tool: () => text('done'),
  });
  schemas.json_schema_2020_12_tool = {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    type: 'object',
    $defs: { address: { $anchor: 'addressDef', type: 'object' } },
    allOf: [{ anyOf: [{ required: ['phone'] }, { required: ['email'] }] }],
    if: { properties: { contactMethod: { const: 'phone' } }, required: ['contactMethod'] },
    then: { required: ['phone'] },
    else: { required: ['email'] },
    properties: { address: { $ref: '#/$defs/address' } },
    additionalProperties: false,
  };
  Object.assign(methods, {
    'logging/setLevel': () => ({}),
    'resources/subscribe': () => ({}),
    'resources/unsubscribe': () => ({}),
    'completion/complete': () => ({ completion: { values } }),
    'resources/list': () => ({
      resources: ['static-text', 'static-binary', 'watched-resource'].map((name) => ({
        name,
        description: name,
        uri: `test://${name}`,
      })),
    }),
    'resources/templates/list': () => ({
      resourceTemplates: [{ name: 'template', uriTemplate: 'test://template/{id}/data' }],
    }),
    'resources/read': ({ uri }) => ({
      contents: [
        uri.endsWith('binary')
          ? { uri, mimeType: 'image/png', blob: data }
          : { uri, mimeType: 'text/plain', text: `content of ${uri} from ${process.pid}` },
      ],
    }),
    'prompts/list': () => ({ prompts: Object.keys(prompts).map((name) => ({ name, description: name })) }),
    'prompts/get': ({ name, arguments: args = {} }) => ({
      messages: prompts[name](args).map((content) => ({ role: 'user', content })),
    }),
  });
}
