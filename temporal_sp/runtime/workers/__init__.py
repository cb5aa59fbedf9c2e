"""Running one function over many items: in this process, on several cores, or on a Dask cluster."""
