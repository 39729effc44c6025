"""Every file that is not plain source in a language with a grammar."""
