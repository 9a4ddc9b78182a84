<script lang="ts">
  let { size = 14 }: { size?: number } = $props();
</script>

<span style:width="{size}px" style:height="{size}px" aria-hidden="true"></span>

<style>
  span {
    display: inline-block;
    flex: none;
    border: 2px solid color-mix(in srgb, currentColor 25%, transparent);
    border-top-color: currentColor;
    border-radius: 50%;
    animation: spin 0.9s steps(18) infinite;
  }
  @keyframes spin {
    to {
      rotate: 1turn;
    }
  }
</style>
