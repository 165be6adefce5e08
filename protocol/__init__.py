"""The wire contract: the scene, commands, events and the two codecs."""
