export const claudeOperations = {};

export type ClaudeEvent = never;
