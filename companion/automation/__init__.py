"""What happens by itself: triggers inside a command, and webhooks after it."""
