"""What each command does. `companion.server.access` says who may send it."""
