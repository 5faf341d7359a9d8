"""Checks of an installation. They import little, since any import may be what is broken."""
