export const quarantineOperations = {};

export type QuarantineEvent = never;
