import type { Command } from 'commander';

export function addGroupCommands(program: Command): void {}
