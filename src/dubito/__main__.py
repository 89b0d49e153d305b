"""`python -m dubito`."""

from dubito.cli.app import main

main()
