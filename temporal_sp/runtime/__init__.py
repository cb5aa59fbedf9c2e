"""What any program needs: errors, atomic files, the cache and downloads, registries, cores and clusters."""
