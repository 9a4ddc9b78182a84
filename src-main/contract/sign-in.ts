export const signInOperations = {};

export type SignInEvent = never;
