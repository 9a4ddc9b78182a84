// The floor: the least that any multiplexer must do, which is to parse both ways and remap ids.
// No auth, sessions, notifications or recovery.   node relay.js PORT COMMAND...
// It is JavaScript because Node's type stripper would add to its memory.
import { spawn } from 'node:child_process';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';

const [port, command, ...args] = process.argv.slice(2);
const upstream = spawn(command, args, { stdio: ['pipe', 'pipe', 'inherit'] });
const waiting = new Map();
let lastId = 0;

createInterface({ input: upstream.stdout }).on('line', (line) => {
  const message = JSON.parse(line);
  const caller = waiting.get(message.id);
  if (!caller) return;
  waiting.delete(message.id);
  const body = Buffer.from(JSON.stringify({ ...message, id: caller.id }));
  caller.response
    .writeHead(200, { 'content-type': 'application/json', 'content-length': body.length })
    .end(body);
});

createServer((request, response) => {
  const chunks = [];
  request
    .on('data', (chunk) => chunks.push(chunk))
    .on('end', () => {
      const message = JSON.parse(Buffer.concat(chunks).toString());
      if (message.id === undefined) response.writeHead(202).end();
      else {
        waiting.set(++lastId, { id: message.id, response });
        message.id = lastId;
      }
      upstream.stdin.write(`${JSON.stringify(message)}\n`);
    });
}).listen(Number(port), '127.0.0.1');
