<script lang="ts">
  import type { Bar } from './chart-bars.ts';

  interface Props {
    bars: Bar[];
    /** What the chart shows, for those who cannot see it. */
    label: string;
    height: number;
    tone?: 'accent' | 'failed' | 'off';
  }
  let { bars, label, height, tone = 'accent' }: Props = $props();

  const peak = $derived(Math.max(Number.MIN_VALUE, ...bars.map(({ value }) => value)));
  // A single call beside thousands must still be visible.
  const pixels = (value: number): number => (value > 0 ? Math.max(2, (value / peak) * height) : 0);
</script>

<div class="chart" role="img" aria-label={label} data-tone={tone} style:height="{height + 1}px">
  {#each bars as { value, failed = 0, title }, index (index)}
    <div class="slot" {title}>
      <div class="bar" style:height="{pixels(value)}px" style:--failed-height="{pixels(failed)}px"></div>
    </div>
  {/each}
</div>

<style>
  .chart {
    display: flex;
    border-bottom: 1px solid var(--border-strong);
  }
  .slot {
    display: flex;
    flex: 1;
    align-items: end;
    justify-content: center;
  }
  .slot:hover {
    background: var(--surface-hover);
  }
  .bar {
    width: 72%;
    border-radius: 2px 2px 0 0;
    background: linear-gradient(var(--failed) var(--failed-height), var(--tone-mark) 0);
  }
</style>
