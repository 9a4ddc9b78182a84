#!/usr/bin/env node
// The SQLite binding crashes Node 20, so an older Node hands over to the one installed with the package.
if (Number.parseInt(process.versions.node) >= 22) {
  await import('../dist/main/gatehouse.js');
} else {
  const { runUnderPackagedNode } = await import('./packaged-node.js');
  runUnderPackagedNode();
}
