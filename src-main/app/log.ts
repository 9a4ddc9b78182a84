import path from 'node:path';
import type { Lifecycle, Log } from '../common/host.ts';
import type { Paths } from '../common/paths.ts';
import { RotatingLog } from '../common/rotating-log.ts';
import { messageOf } from '../contract/errors.ts';

export function createLog(paths: Paths, mask: (text: string) => string): Log & Lifecycle {
  const file = new RotatingLog(path.join(paths.logs, 'gatehouse.log'));
  return {
    info: (message) => file.write(mask(message)),
    error(message, cause) {
      const detail =
        cause === undefined ? '' : `: ${(cause instanceof Error && cause.stack) || messageOf(cause)}`;
      file.write(mask(`ERROR ${message}${detail}`));
    },
    stop: () => file.close(),
  };
}
