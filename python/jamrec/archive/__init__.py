"""Replaying many recordings, on local processes or a Dask cluster (docs/archives.md)."""
