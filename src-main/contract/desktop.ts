export const desktopOperations = {};

export type DesktopEvent = never;
