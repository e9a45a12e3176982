from tests.scripted_server import chat_server  # noqa: F401
