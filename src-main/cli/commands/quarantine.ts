import type { Command } from 'commander';

export function addQuarantineCommands(program: Command): void {}
