<script lang="ts">
  let { trust = $bindable() }: { trust: boolean } = $props();
</script>

<label class="row" title="Otherwise nothing runs, and no client sees a tool, until you approve it in Review.">
  <input type="checkbox" bind:checked={trust} />
  Trust and start without review
</label>
