"""One verb a module, beside the options and look-ups that they share. Nothing else imports this package."""
