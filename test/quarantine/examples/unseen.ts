export const UNSEEN = [];
