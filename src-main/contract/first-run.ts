export const firstRunOperations = {};
