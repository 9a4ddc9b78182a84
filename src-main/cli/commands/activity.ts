import type { Command } from 'commander';

export function addActivityCommand(program: Command): void {}
