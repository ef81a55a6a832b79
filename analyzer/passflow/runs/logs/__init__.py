"""What the logs of a compile say."""
