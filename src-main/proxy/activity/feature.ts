import type { Host, Lifecycle } from '../../common/host.ts';
import type { RecordCall } from '../../common/ports.ts';
import type { Handlers } from '../../contract/operation.ts';
import type { activityOperations } from '../../contract/activity.ts';

export interface ActivityFeature extends Lifecycle {
  handlers: Handlers<typeof activityOperations>;
  record: RecordCall;
}

export function createActivity(host: Host): ActivityFeature {
  return { handlers: {}, record: () => undefined };
}
