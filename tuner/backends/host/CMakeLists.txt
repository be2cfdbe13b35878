tunewright_add_backend(host USES compile)
