<script lang="ts">
  import { formatNumber } from '../lib/index.ts';
  import { Card } from '../ui/index.ts';

  interface Props {
    title: string;
    /** The names are code. */
    code?: boolean;
    columns: string[];
    rows: [name: string, ...counts: number[]][];
  }
  let { title, code = false, columns, rows }: Props = $props();
</script>

<Card {title} flush>
  <table>
    <thead>
      <tr>
        {#each columns as column (column)}<th>{column}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each rows as [name, ...counts] (name)}
        <tr>
          <td class={{ mono: code }}>{name}</td>
          {#each counts as count, index (index)}<td class="number">{formatNumber(count)}</td>{/each}
        </tr>
      {/each}
    </tbody>
  </table>
</Card>

<style>
  td:first-child {
    overflow-wrap: anywhere;
  }
  th + th,
  td + td {
    width: 96px;
    text-align: right;
  }
</style>
