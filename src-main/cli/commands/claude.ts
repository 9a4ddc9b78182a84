import type { Command } from 'commander';

export function addClaudeCommands(program: Command): void {}
