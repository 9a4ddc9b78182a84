import { z } from 'zod';

export const approvalsConfigSchema = z.looseObject({});

export const approvalOperations = {};

export type ApprovalEvent = never;
