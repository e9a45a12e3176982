"""Train the modules that plan, retrieve and weigh answers."""
