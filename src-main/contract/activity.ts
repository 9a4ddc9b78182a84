export const activityOperations = {};

export type ActivityEvent = never;
