"""Services that give earlier checks or tables. Sources of pages to read are in `ingest.research`."""
