export const MAX_MESSAGE_BYTES = 64 * 2 ** 20;

/** How much may wait for a reader before it counts as having stopped. Two whole messages fit. */
export const MAX_UNREAD_BYTES = 2 * MAX_MESSAGE_BYTES;
