"""One module for each command, or group of commands, outside `eval` and `train`."""
