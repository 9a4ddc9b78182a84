export const secretOperations = {};

export type SecretEvent = never;
