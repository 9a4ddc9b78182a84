import { describe, expect, it } from 'vitest';
import { fitOnScreen } from '../../src-main/desktop/window-bounds.ts';

const laptop = { x: 0, y: 25, width: 1440, height: 875 };
const monitor = { x: -2560, y: 0, width: 2560, height: 1440 };

describe('fitOnScreen', () => {
  it('leaves a window where it was', () => {
    const bounds = { x: -2000, y: 100, width: 1000, height: 700 };
    expect(fitOnScreen(bounds, laptop, [laptop, monitor])).toEqual(bounds);
  });

  it('centres a window whose monitor is gone', () => {
    const bounds = { x: -2000, y: 100, width: 1000, height: 675 };
    expect(fitOnScreen(bounds, laptop, [laptop])).toEqual({ x: 220, y: 125, width: 1000, height: 675 });
  });

  it('shrinks a window to the screen that is left', () => {
    expect(fitOnScreen({ ...monitor, x: -2500 }, laptop, [laptop])).toEqual(laptop);
  });

  it('brings a title bar back from above the screen', () => {
    const bounds = { x: 900, y: -300, width: 800, height: 600 };
    expect(fitOnScreen(bounds, laptop, [laptop, monitor])).toEqual({ ...bounds, x: 640, y: 25 });
  });
});
