# An H100 with almost no cache and slow memory, for which even a test's few values get a relay.
like = h100
units = 1
launch_cycles = 0
relay_start_cycles = 0
memory_rate = 0.01
cache_bytes = 0
relay_slab_bytes = 1 KiB
relay_margin_bytes = 2 KiB
tile_words = 512
