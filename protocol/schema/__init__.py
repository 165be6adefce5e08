"""The AsyncAPI document, the TypeScript types and the reference, all generated from the models."""
