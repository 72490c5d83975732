"""The worked solution as one document model, and a renderer for each format."""
