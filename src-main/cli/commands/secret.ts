import type { Command } from 'commander';

export function addSecretCommands(program: Command): void {}
